// Runs axe-core on this document. Runs in the isolated world, whose globals the page cannot see.

/**
 * @typedef {object} Request
 * @property {string} [engine] the source of axe-core, for a document that has asked for it
 * @property {string} [scope]
 * @property {string[]} include
 * @property {string[]} exclude
 * @property {string[]} tags
 * @property {string[]} rules
 * @property {string} [impactMin]
 * @property {number} maxViolations
 * @property {number} maxNodesPerViolation
 * @typedef {typeof import("axe-core")} Axe
 */

// Not `axe`: an element with that id shows under that name in every world.
const ENGINE = Symbol.for('a11y.engine');
/** @typedef {{axe?: Axe, [ENGINE]?: {axe: Axe, idle: Promise<unknown>}}} Loaded */
const world = /** @type {import('../../../plugin-sdk/js/isolated').World & Loaded} */ (
  /** @type {unknown} */ (globalThis)
);

const IMPACTS = ['minor', 'moderate', 'serious', 'critical'];

/**
 * Turns the selectors into elements, or says which one will not do.
 * @param {Request} request
 */
function contextOf({ scope, include, exclude }) {
  /** @type {{include: Element[], exclude: Element[]}} */
  const context = { include: [], exclude: [] };
  for (const [field, selectors] of Object.entries({ scope: scope ? [scope] : [], include, exclude })) {
    for (const selector of selectors) {
      let elements;
      try {
        elements = world.stagewright.selectAll(selector);
      } catch {
        return { invalid: { field, selector } };
      }
      if (field === 'exclude') context.exclude = context.exclude.concat(elements);
      else if (elements.length) context.include = context.include.concat(elements);
      else return { unmatched: { field, selector } };
    }
  }
  return { context: context.include.length ? context : { exclude: context.exclude } };
}

/**
 * @param {import("axe-core").Result[]} results
 * @param {Request} request
 */
function digest(results, { impactMin, maxViolations, maxNodesPerViolation }) {
  // A finding with no impact is kept: nothing says that it is below the bar.
  const kept = results.filter(
    ({ impact }) => !impact || IMPACTS.indexOf(impact) >= IMPACTS.indexOf(impactMin ?? 'minor'),
  );
  const listed = kept.slice(0, maxViolations).map(({ id, impact, help, helpUrl, nodes }) => ({
    id,
    impact,
    help,
    helpUrl,
    nodes: nodes
      .slice(0, maxNodesPerViolation)
      .map(({ target }) => ({ targets: target.map((path) => [path].flat()) })),
    nodeCount: nodes.length,
    nodesTruncated: nodes.length > maxNodesPerViolation,
  }));
  return { listed, count: kept.length };
}

/**
 * @param {Axe} axe
 * @param {Request} request
 */
async function examine(axe, request) {
  const { context, ...refusal } = contextOf(request);
  if (!context) return refusal;
  const { tags, rules } = request;
  // axe-core would run no rule for a misspelt tag, and report a clean page.
  const unknown = tags.find((tag) => !axe.getRules([tag]).length);
  if (unknown) return { failure: `no rule has the tag ${JSON.stringify(unknown)}.` };

  const results = await axe.run(context, {
    runOnly: tags.length
      ? { type: 'tag', values: tags }
      : rules.length
        ? { type: 'rule', values: rules }
        : undefined,
    resultTypes: ['violations', 'incomplete'],
    // Frames are surfaces of their own, and have no engine to answer with.
    iframes: false,
    // Preloading style sheets would fetch them again, which the app's server would see.
    preload: { assets: ['media'], timeout: 1000 },
  });
  const violations = digest(results.violations, request);
  const incomplete = digest(results.incomplete, request);
  return {
    version: axe.version,
    summary: {
      violations: violations.count,
      incomplete: incomplete.count,
      violations_truncated: violations.count > violations.listed.length,
      incomplete_truncated: incomplete.count > incomplete.listed.length,
    },
    violations: violations.listed,
    incomplete: incomplete.listed,
  };
}

/** @param {Request} request */
exports.audit = async (request) => {
  try {
    if (!world[ENGINE] && request.engine) {
      // oxlint-disable-next-line no-eval -- The engine is a file that the operator or the project chose.
      (0, eval)(request.engine);
      if (world.axe?.run) world[ENGINE] = { axe: world.axe, idle: Promise.resolve() };
      else return { failure: "the engine's file defines no axe.run." };
    }
    const engine = world[ENGINE];
    if (!engine) {
      const { context, ...refusal } = contextOf(request);
      return context ? { needsEngine: true } : refusal;
    }
    // axe-core refuses to start while it is running.
    const result = engine.idle.then(() => examine(engine.axe, request));
    engine.idle = result.catch(() => {});
    return await result;
  } catch (error) {
    return { failure: String(error).slice(0, 500) };
  }
};
