// While DevTools intercepts, Electron 41.1 fails some of the requests that it lets through, with
// ERR_FAILED (electron/electron#50678). It does not in a session that has a webRequest listener.
// An event takes a single listener and tells nobody which, so this module is loaded before the app,
// to learn where it may put one without replacing the app's.
const { app } = require('electron');

const NOWHERE = { urls: ['https://stagewright.invalid/*'] };

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  let wanted = false;
  /** @type {(() => void)[]} */
  const refreshers = [];

  /** @param {Electron.Session} session */
  function follow({ webRequest }) {
    /** @type {(...args: any[]) => void} */
    const listen = webRequest.onBeforeRedirect.bind(webRequest);
    let appListens = false;
    function refresh() {
      if (wanted && !appListens) listen(NOWHERE, () => {});
    }
    agent.patch(webRequest, 'onBeforeRedirect', () => (/** @type {any[]} */ ...args) => {
      listen(...args);
      appListens = typeof args.at(-1) === 'function';
      refresh();
    });
    refreshers.push(refresh);
    refresh();
  }

  if (process.versions.electron.startsWith('41.')) agent.on(app, 'session-created', follow);
  // It stays on: requests that were let through may be under way long after the last stub has gone.
  agent.handle('network.steady', () => {
    if (wanted) return;
    wanted = true;
    for (const refresh of refreshers) refresh();
  });
};
