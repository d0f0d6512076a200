// Many libraries keep a reference to fetch when they load, which a later patch of the global would
// miss. So a launched app starts with a fetch that passes through a slot, which fetch.js can fill.

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  const slot = { fetch: globalThis.fetch };
  agent.patch(
    globalThis,
    'fetch',
    () =>
      function fetch(input, init = undefined) {
        return slot.fetch(input, init);
      },
  );
  const standIn = globalThis.fetch;
  agent.handle('network.slot', () => ({ slot, standIn }));
};
