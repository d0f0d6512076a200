// Answers questions about the app as a whole.
'use strict';

const { setImmediate } = require('node:timers/promises');
const { app, webContents } = require('electron');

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

  // Whatever the app has done so far is reported before this reply.
  agent.handle('app.settle', async () => {
    await setImmediate();
    const opening = webContents
      .getAllWebContents()
      .filter((page) => page.getType() === 'window' && page.isLoading());
    return { loading: opening.map((page) => page.id) };
  });
};
