// Answers questions about the app as a whole, and moves its windows.
'use strict';

const { once } = require('node:events');
const { setImmediate } = require('node:timers/promises');
const { app, BaseWindow, webContents } = require('electron');

// Without a window manager, nothing ever answers a request to maximize or minimize.
const MANAGER_MS = process.platform === 'linux' ? 500 : 2000;

/**
 * Asks the window manager for a change, and tells whether it came.
 * @param {Electron.BaseWindow} window
 * @param {'maximize' | 'minimize'} change
 */
function managed(window, change) {
  const changed = once(window, change, { signal: AbortSignal.timeout(MANAGER_MS) });
  window[change]();
  return changed.then(
    () => true,
    () => false,
  );
}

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

  /** @param {number} id */
  function windowOf(id) {
    const window = BaseWindow.fromId(id);
    if (!window || window.isDestroyed()) throw new Error('the window has closed');
    return window;
  }

  /** @param {Electron.BaseWindow} window */
  function stateOf(window) {
    const [[x, y], [width, height]] = [window.getPosition(), window.getContentSize()];
    const maximized = window.isMaximized() || normalBounds.has(window);
    return { x, y, width, height, maximized, minimized: window.isMinimized(), focused: window.isFocused() };
  }

  /** @type {WeakMap<Electron.BaseWindow, Electron.Rectangle>} Where a window was before it was made to fill the screen. */
  const normalBounds = new WeakMap();

  /** @type {Record<string, (window: Electron.BaseWindow, params: any) => unknown>} */
  const moves = {
    resize(window, { width, height }) {
      const [oldWidth, oldHeight] = window.getContentSize();
      normalBounds.delete(window);
      if (window.isMaximized()) window.unmaximize();
      window.setContentSize(width ?? oldWidth, height ?? oldHeight);
    },
    move(window, { x, y }) {
      const [oldX, oldY] = window.getPosition();
      window.setPosition(x ?? oldX, y ?? oldY);
    },
    async maximize(window) {
      if (window.isMaximized() || (await managed(window, 'maximize'))) return;
      if (!normalBounds.has(window)) normalBounds.set(window, window.getBounds());
      window.setBounds(require('electron').screen.getDisplayMatching(window.getBounds()).workArea);
    },
    async minimize(window) {
      if (!window.isMinimized()) await managed(window, 'minimize');
    },
    zoom: (_, { contents, factor }) => webContents.fromId(contents)?.setZoomFactor(factor),
    restore(window) {
      const bounds = normalBounds.get(window);
      normalBounds.delete(window);
      if (bounds) window.setBounds(bounds);
      else if (window.isMinimized()) window.restore();
      else window.unmaximize();
    },
    focus(window) {
      window.show();
      window.focus();
    },
  };

  agent.handle('window.change', async (params) => {
    const window = windowOf(params.window);
    await moves[params.action](window, params);
    return stateOf(window);
  });

  agent.handle('window.close', (params) => {
    const window = windowOf(params.window);
    let vetoed = false;
    // Added last, so that it hears the app's own listeners' verdict.
    window.once('close', (event) => (vetoed = event.defaultPrevented));
    window.close();
    return { vetoed };
  });
};
