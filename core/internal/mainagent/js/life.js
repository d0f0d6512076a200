// Tells the server about the app, and ends it politely.
'use strict';

const { app, BaseWindow, BrowserWindow } = require('electron');

/** @type {import('./types').Install} */
module.exports = (agent) => {
  agent.handle('life.state', () => ({ ready: app.isReady(), userData: app.getPath('userData') }));

  // Replies only if the app refuses to quit.
  agent.handle(
    'life.quit',
    () =>
      new Promise((vetoed) => {
        /** @param {Electron.Event} event */
        const watch = (event) => setImmediate(() => event.defaultPrevented && vetoed({}));
        agent.on(app, 'before-quit', watch);
        agent.on(app, 'will-quit', watch);
        for (const window of (BaseWindow ?? BrowserWindow).getAllWindows()) agent.on(window, 'close', watch);
        for (const { webContents } of BrowserWindow.getAllWindows()) {
          // Here it is the other way round: preventing the event overrules the page's beforeunload.
          agent.on(webContents, 'will-prevent-unload', (event) => {
            setImmediate(() => event.defaultPrevented || vetoed({}));
          });
        }
        app.quit();
      }),
  );
};
