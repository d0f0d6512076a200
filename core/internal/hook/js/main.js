// An agent module that runs plugins' scripts in the main process. With a source it holds one hook.
const vm = require('node:vm');

const MAX_COMPILED = 64;
const MAX_COMPILED_CHARS = 64 * 1024;

/** @type {typeof import('./invoke').invoke} */
const invoke = /** @type {any} */ (exports).invoke;
/** @type {Map<string, Function>} */
const compiled = new Map();

/** @param {string} source */
function evaluate(source) {
  const run =
    compiled.get(source) ??
    vm.compileFunction(source, ['exports', 'module', 'require'], { filename: 'stagewright:plugin' });
  if (compiled.size < MAX_COMPILED && source.length <= MAX_COMPILED_CHARS) compiled.set(source, run);
  const loaded = { exports: /** @type {any} */ ({}) };
  run(loaded.exports, loaded, require);
  return loaded.exports;
}

/** @type {import('../../mainagent/js/types').Install<{key: string, source?: string}>} */
module.exports = (agent, { key, source }) => {
  if (source === undefined) {
    agent.handle(key, (call) => invoke(() => evaluate(call.source), call.fn, call.args));
    return;
  }
  let removed = false;
  /** @type {any} */
  let loaded;
  /** @type {import('../../../../plugin-sdk/js/hook').Hook} */
  const hook = {
    emit(name, data) {
      if (!removed) agent.emit(key, { name, data });
    },
    patch: agent.patch,
    on: agent.on,
    onRemove: agent.onUnload,
  };
  agent.onUnload(() => (removed = true));
  agent.handle(`${key}.install`, ({ args }) =>
    invoke(() => (loaded = evaluate(source)), 'install', hook, args),
  );
  agent.handle(`${key}.call`, ({ fn, args }) => invoke(() => loaded, fn, args));
  agent.handle(`${key}.flush`, () => {});
};
