// CSS that enters shadow roots and knows :has-text(), :text(), :text-is() and :visible.

const OWN_PSEUDO = /:(has-text\(|text\(|text-is\(|visible\b)/;

/**
 * One compound of a selector, such as `li.done:has-text("milk")`.
 * @typedef {object} Compound
 * @property {string} combinator How it relates to the compound before it.
 * @property {string} css The part that the browser understands.
 * @property {((element: Element) => boolean)[]} tests The rest.
 * @property {(element: Element) => boolean} [mayHold] An element whose text takes in a match passes it.
 */

/**
 * @param {string} source
 * @returns {SelectorStep}
 */
function cssStep(source) {
  const chains = parseCSS(source);
  const plain = !OWN_PSEUDO.test(source);
  return (scopes) => {
    if (plain && scopes.length === 1 && scopes[0] === document && !perTask(findAnyRoot)) {
      return [...document.querySelectorAll(source)];
    }
    return [...new Set(scopes.flatMap((scope) => searchCSS(scope, chains)))];
  };
}

/**
 * @param {string} source
 * @returns {Compound[][]}
 */
function parseCSS(source) {
  const list = splitOutside(source, /,/y).filter((_, at) => at % 2 === 0);
  return list.map((complex) => {
    const parts = splitOutside(complex.trim(), /\s*[>+~]\s*|\s+/y);
    if (parts[0] === '' && parts.length > 1) parts[0] = ':scope';
    return parts.flatMap((part, at) => (at % 2 ? [] : [parseCompound(part, parts[at - 1]?.trim() ?? '')]));
  });
}

/**
 * @param {string} source
 * @param {string} combinator
 * @returns {Compound}
 */
function parseCompound(source, combinator) {
  if (!source) throw badSelector('it ends too early, or has an empty part');
  const [start = '', ...pseudos] = splitOutside(source, /:/y).filter((_, at) => at % 2 === 0);
  /** @type {Compound} */
  const compound = { combinator, css: start, tests: [] };
  for (const pseudo of pseudos) {
    const [, name = '', argument = '', rest = ''] =
      /^([\w-]+)(?:\((.*)\))?((?:[.#[][^()]*)?)$/s.exec(pseudo) ?? [];
    const test = OWN_PSEUDO.test(`:${pseudo}`) && pseudoTest(name, argument.trim());
    if (test) compound.tests.push(test);
    if (name === 'text' || name === 'text-is') compound.mayHold = mayHoldText(argument.trim());
    compound.css += test ? rest : `:${pseudo}`;
  }
  compound.css ||= '*';
  // Throws now for bad CSS, although no element may ever get as far as this compound.
  document.createDocumentFragment().querySelector(compound.css);
  return compound;
}

/**
 * @param {string} name
 * @param {string} argument
 * @returns {((element: Element) => boolean) | null}
 */
function pseudoTest(name, argument) {
  if (name === 'visible') return isLaidOut;
  if (name === 'has' || name === 'not' || name === 'is') {
    const chains = parseCSS(argument);
    const mayHold = chains.length === 1 && !looksBeside(chains) ? chains[0]?.at(-1)?.mayHold : undefined;
    if (name === 'has') return (each) => mayHold?.(each) !== false && searchCSS(each, chains).length > 0;
    return (each) => chains.some((chain) => matchesChain(each, chain, document)) === (name === 'is');
  }
  if (name !== 'has-text' && name !== 'text' && name !== 'text-is') return null;
  if (!argument) throw badSelector(`:${name}() needs text`);
  const test = textTest(argument, name === 'text-is');
  if (name !== 'has-text') return (each) => holdsText(each, test);
  return (each) => test(fold(matchedText(each)));
}

/**
 * Whether a match may be a sibling of the scope, or in one.
 * @param {Compound[][]} chains
 */
function looksBeside(chains) {
  return chains.some(([first, second]) => first?.css === ':scope' && /[+~]/.test(second?.combinator ?? ''));
}

/**
 * @param {Scope} scope
 * @param {Compound[][]} chains
 */
function searchCSS(scope, chains) {
  /** @param {Element} element */
  const passes = (element) => chains.some((chain) => matchesChain(element, chain, scope));
  const area = (looksBeside(chains) && scope.parentElement) || scope;
  const last = chains.map((chain) => chain.at(-1)?.css).join(',');
  const roots = !perTask(findAnyRoot) ? [] : area === document ? shadowRoots() : findShadowRoots(area);
  const lists = [area, ...roots]
    .map((tree) => [...allIn(tree, last)].filter(passes))
    .filter((list) => list.length > 0);
  if (lists.length < 2) return lists[0] ?? [];
  // Only a walk knows the order of elements in different trees.
  const matches = new Set(lists.flat());
  /** @type {Element[]} */
  const found = [];
  eachElement(area, (element) => matches.has(element) && found.push(element));
  return found;
}

/**
 * Matches from right to left, taking a shadow root's host for the parent of its children.
 * @param {Element} element
 * @param {Compound[]} chain
 * @param {Scope} scope
 */
function matchesChain(element, chain, scope) {
  /** Without this, `a b c d` would try every choice of ancestors. @type {Set<Element>[]} */
  const failed = [];
  /**
   * @param {Element} each
   * @param {number} at
   * @returns {boolean}
   */
  const matchesFrom = (each, at) => {
    const compound = chain[at];
    if (!compound) return true;
    const { css, tests, combinator } = compound;
    const fits = css === ':scope' && scope !== document ? each === scope : each.matches(css);
    if (!fits || failed[at]?.has(each) || !tests.every((test) => test(each))) return false;
    if (at === 0) return true;
    /** @type {(from: Element) => Element | null} */
    const back = combinator === '+' || combinator === '~' ? (from) => from.previousElementSibling : ownerOf;
    for (let other = back(each); other; other = back(other)) {
      if (matchesFrom(other, at - 1)) return true;
      if (combinator === '>' || combinator === '+') break;
    }
    (failed[at] ??= new Set()).add(each);
    return false;
  };
  return matchesFrom(element, chain.length - 1);
}
