// A person's input focuses its window, and apps rely on that: BrowserWindow.getFocusedWindow() is how a
// menu item finds its window. Ours must not take the focus from the person's own work, so it is only pretended.
'use strict';

const { app, BaseWindow, webContents } = require('electron');

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {{window: Electron.BaseWindow, contents: Electron.WebContents | undefined} | undefined} */
  let attended;
  /** @type {Set<object>} */
  const patched = new Set();

  /**
   * @param {{isFocused(): boolean}} prototype
   * @param {'window' | 'contents'} part
   */
  function pretend(prototype, part) {
    if (patched.has(prototype)) return;
    patched.add(prototype);
    agent.patch(prototype, 'isFocused', (original) => {
      /** @this {unknown} */
      return function () {
        const holds = attended && !attended.window.isDestroyed() && attended.window.isVisible();
        return holds ? this === attended?.[part] : original.call(this);
      };
    });
  }

  function drop() {
    if (attended) agent.emit('focus.lost');
    attended = undefined;
  }

  agent.handle('focus.drop', drop);
  agent.handle('focus.attend', (ids) => {
    const [window, contents] = [BaseWindow.fromId(ids.window), webContents.fromId(ids.contents)];
    attended = window ? { window, contents } : undefined;
    pretend(BaseWindow.prototype, 'window');
    if (contents) pretend(Object.getPrototypeOf(contents), 'contents');
  });
  agent.on(app, 'browser-window-focus', (_, window) => window === attended?.window || drop());
};
