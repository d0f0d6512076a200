// A window that was hidden after it had been shown draws no frames, and a capture or a mouse move
// would wait for one. It draws again while its background throttling is off.
'use strict';

const { webContents } = require('electron');

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {Map<number, number>} The wakes under way, of each contents that is normally throttled. */
  const awake = new Map();

  /** @param {number} id */
  function throttle(id) {
    awake.delete(id);
    webContents.fromId(id)?.setBackgroundThrottling(true);
  }

  agent.handle('frames.wake', (/** @type {{id: number}} */ { id }) => {
    const contents = webContents.fromId(id);
    if (!contents || !(awake.has(id) || contents.getBackgroundThrottling())) return;
    awake.set(id, (awake.get(id) ?? 0) + 1);
    contents.setBackgroundThrottling(false);
  });
  agent.handle('frames.rest', (/** @type {{id: number}} */ { id }) => {
    const count = awake.get(id);
    if (count === 1) throttle(id);
    else if (count) awake.set(id, count - 1);
  });
  agent.onUnload(() => [...awake.keys()].forEach(throttle));
};
