// Answers questions about the app as a whole.
'use strict';

const { setImmediate } = require('node:timers/promises');
const { app } = require('electron');

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  agent.handle('app.info', () => ({
    versions: process.versions,
    app: {
      name: app.getName(),
      version: app.getVersion(),
      path: app.getAppPath(),
      exe_path: app.getPath('exe'),
      user_data_path: app.getPath('userData'),
      packaged: app.isPackaged,
    },
  }));

  /** @type {Set<Electron.WebContents>} The windows' pages that no action has yet seen loading or loaded. */
  const newborn = new Set();
  agent.on(app, 'web-contents-created', (_, /** @type {Electron.WebContents} */ page) => {
    if (page.getType() !== 'window') return;
    newborn.add(page);
    agent.on(page, 'destroyed', () => newborn.delete(page));
  });

  // Whatever the app has done so far is reported before this reply. Every action waits for it, so it does little.
  agent.handle('app.settle', async () => {
    await setImmediate();
    const loading = [];
    for (const page of newborn) {
      if (page.isDestroyed()) continue;
      if (page.isLoading()) loading.push(page.id);
      if (page.isLoading() || page.getURL()) newborn.delete(page);
    }
    return { loading };
  });
};
