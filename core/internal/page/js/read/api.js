// The page script runs in an isolated world. The server joins the files of a folder into one scope,
// this one first. It sends read/, refs/ and act/ when each is first needed; a later one sees the
// declarations of those before it.

/** @type {Record<string, (...args: any[]) => any>} */
const api = {};

/** What the server can call. @type {Record<string, (...args: any[]) => unknown>} */
const exposed = {
  serve(query) {
    const outcome = query.watch ? watch(query) : look(query);
    if (typeof outcome !== 'string') void hold(outcome);
    return outcome;
  },
};

/**
 * DevTools holds a promise weakly, and hears of its end two microtasks late. A garbage collection
 * in between would fail the call with "Promise was collected".
 * @param {Promise<unknown>} promise
 */
async function hold(promise) {
  for (let turn = 0; turn < 4; turn++) await promise.catch(() => {});
}

/** An outcome that the server reports under one of its error codes. */
class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {Record<string, unknown>} [details]
   */
  constructor(code, message, details) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** A refusal whose message goes on from the server's name for the target: "The ref 7 …". */
class BadTarget extends Refusal {}

/**
 * @typedef {object} Query
 * @property {string} fn The function of `api` to run.
 * @property {unknown} [args]
 * @property {Aim} [aim] When present, `fn` gets the element (or null) before `args`.
 * @property {boolean} [veiled] The frame or view that shows this document cannot be seen.
 * @property {number} [watch] Wait, under this id, until the outcome's mark is not `seen`.
 * @property {number} [seen]
 * @property {number} [ms] How long the server means to wait.
 */

/** The latest query. @type {Query} */
let latestQuery = { fn: '' };
/** Counts the queries. */
let looks = 0;
/** Whether the code that is running may be cut short and run again: it has only just found its target. */
let repeatable = false;
/** The highest id that a control has been given. */
let lastId = 0;

/** @type {Map<Function, any>} */
const scratch = new Map();

/**
 * Gives what `make` returns, made once for the running task. The page cannot change within a task,
 * so nothing kept here goes stale.
 * @template T
 * @param {() => T} make
 * @param {Function} [name] What it is kept under.
 * @returns {T}
 */
function perTask(make, name = make) {
  let value = scratch.get(name);
  if (value === undefined) {
    if (scratch.size === 0) void Promise.resolve().then(() => scratch.clear());
    scratch.set(name, (value = make()));
  }
  return value;
}

/**
 * Gives what `make` returns for a key, made once for that key and the running task.
 * @template K, T
 * @param {(key: K) => T} make
 * @param {K} key
 * @returns {T}
 */
function perTaskOf(make, key) {
  const made = perTask(() => new Map(), make);
  let value = made.get(key);
  if (value === undefined) made.set(key, (value = make(key)));
  return value;
}

/**
 * Runs one query. The outcome is a line of JSON about the target, then the result.
 * @param {Query} query
 * @returns {string | Promise<string>}
 */
function look(query) {
  scratch.clear();
  latestQuery = query;
  looks++;
  /** @type {Record<string, unknown>} */
  const head = {};
  /** @param {unknown} result */
  const succeed = (result) => {
    head.ids = lastId;
    if (document.readyState === 'loading') head.loading = true;
    if (result instanceof Listing) Object.assign(head, result.needs);
    const body = result instanceof Listing ? result.text : JSON.stringify(result ?? null);
    return `${JSON.stringify(head)}\n${body}`;
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (error instanceof RangeError && /call stack/.test(error.message)) {
      error = new Refusal(
        'BAD_ARGUMENT',
        'The page nests too deeply for this read. Aim at an inner element.',
      );
    }
    if (error instanceof NeedsInternals) return JSON.stringify({ needsInternals: true });
    if (!(error instanceof Refusal)) throw error;
    head.refusal = {
      code: error.code,
      message: error.message,
      details: error.details,
      ofTarget: error instanceof BadTarget,
    };
    return succeed(null);
  };
  try {
    const run = api[query.fn];
    if (!run) throw new Error(`the page script has no function ${query.fn}`);
    repeatable = !!query.aim && !query.aim.pin;
    let result;
    if (query.aim?.all) {
      result = run(finder.all(query.aim), query.args);
    } else if (query.aim) {
      const element = resolveAim(query.aim, head);
      result = head.missing ? null : run(element, query.args);
    } else {
      result = run(query.args);
    }
    return result instanceof Promise ? result.then(succeed, fail) : succeed(result);
  } catch (error) {
    return fail(error);
  } finally {
    repeatable = false;
  }
}

/** A result that is sent as it is, because it is large and JSON would only slow it. */
class Listing {
  /**
   * @param {string} text
   * @param {{probe: boolean, plainRoots?: boolean}} needs What the server should find out, and then ask
   *   again: closed shadow roots, and click listeners in shadow roots.
   */
  constructor(text, needs) {
    this.text = text;
    this.needs = needs;
  }
}
