// Runs a caller's code, in the main process or in a page, and turns what comes of it into text.

/**
 * @param {{code: string, arg?: unknown, main: boolean, most: number}} call
 * @returns {Promise<{syntax?: string, json?: string, text?: string, chars?: number}>}
 */
exports.run = async ({ code, arg, main, most }) => {
  const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor);
  let body;
  try {
    body = new AsyncFunction('arg', main ? 'electronApp' : '', `'use strict';${code}`);
  } catch (error) {
    return { syntax: `${error}` };
  }
  const value = await body(arg, main ? require('electron') : undefined);
  let json;
  try {
    json = JSON.stringify(value);
  } catch {
    // A cycle or a BigInt has only its string form.
  }
  const text = json ?? String(value);
  return text === json && json.length <= most ? { json } : { text: text.slice(0, most), chars: text.length };
};
