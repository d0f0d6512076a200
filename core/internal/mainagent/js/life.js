// Tells the server about the app, and ends it politely.
'use strict';

const { app, BaseWindow, BrowserWindow } = require('electron');
const { setTimeout: sleep } = require('node:timers/promises');

/** Resolves if the app or one of its pages turns a quit down. @param {import('./types').Agent} agent */
function veto(agent) {
  return new Promise((vetoed) => {
    /** @param {Electron.Event} event */
    const watch = (event) => setImmediate(() => event.defaultPrevented && vetoed(true));
    agent.on(app, 'before-quit', watch);
    agent.on(app, 'will-quit', watch);
    for (const window of (BaseWindow ?? BrowserWindow).getAllWindows()) agent.on(window, 'close', watch);
    for (const { webContents } of BrowserWindow.getAllWindows()) {
      // Here it is the other way round: preventing the event overrules the page's beforeunload.
      agent.on(webContents, 'will-prevent-unload', (event) => {
        setImmediate(() => event.defaultPrevented || vetoed(true));
      });
    }
  });
}

/** @type {import('./types').Install} */
module.exports = (agent) => {
  agent.handle('life.state', () => ({ ready: app.isReady(), userData: app.getPath('userData') }));

  // Counts Node's timers, requests, connections and child processes.
  const work = () =>
    process.getActiveResourcesInfo().filter((kind) => !/^(PipeWrap|TTYWrap|Immediate)$/.test(kind)).length;
  agent.handle('life.work', work);

  // Replies only if the app refuses to quit, and has finished what the request made it start, such as saving.
  agent.handle('life.quit', async () => {
    const usual = work();
    const vetoed = veto(agent);
    app.quit();
    await vetoed;
    await sleep(20);
    while (work() > usual) await sleep(20);
  });
};
