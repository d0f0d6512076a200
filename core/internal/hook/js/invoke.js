// Calls one export of a plugin's module. Go puts this before main.js and document.page.js.

/** @typedef {{value?: unknown, thrown?: {name: string, message: string, code?: unknown}}} Outcome */

/**
 * Nothing is awaited before the call: a page's CSP is lifted only until the first await.
 * @param {() => any} load Gives the module's exports, or throws.
 * @param {string} name
 * @param {unknown[]} args
 * @returns {Promise<Outcome>}
 */
async function call(load, name, args) {
  try {
    const loaded = load();
    if (typeof loaded[name] !== 'function') throw new TypeError(`the script exports no function ${name}`);
    return { value: await loaded[name](...args) };
  } catch (thrown) {
    const error = /** @type {any} */ (thrown);
    const code = typeof error?.code === 'object' ? undefined : error?.code;
    return { thrown: { name: `${error?.name ?? 'Error'}`, message: `${error?.message ?? error}`, code } };
  }
}

/**
 * DevTools holds a promise weakly, and hears of its end two microtasks late. A garbage collection
 * in between would fail the call with "Promise was collected".
 * @param {Promise<Outcome>} promise
 */
async function hold(promise) {
  for (let turn = 0; turn < 4; turn++) await promise;
}

/** @type {(load: () => any, name: string, ...args: unknown[]) => Promise<Outcome>} */
exports.invoke = (load, name, ...args) => {
  const outcome = call(load, name, args);
  void hold(outcome);
  return outcome;
};
