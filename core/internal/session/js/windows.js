// Moves the app's windows. A window manager answers each request later, in several steps, and may refuse it.
'use strict';

const { setTimeout: sleep } = require('node:timers/promises');
const electron = require('electron');

// Without a window manager, nothing ever answers a request to maximize or minimize.
const MANAGER_MS = process.platform === 'linux' ? 500 : 2000;
const STEP_MS = 15;

/** @typedef {Electron.BaseWindow} Window */

/** @type {WeakMap<Window, Electron.Rectangle>} Where a window was before it was made to fill the screen. */
const normalBounds = new WeakMap();

/** @param {Window} window */
function stateOf(window) {
  const [[x, y], [width, height]] = [window.getPosition(), window.getContentSize()];
  const maximized = window.isMaximized() || normalBounds.has(window);
  return { x, y, width, height, maximized, minimized: window.isMinimized() };
}

/**
 * Waits until a condition holds and the window has come to rest, and tells whether it holds.
 * @param {Window} window
 */
async function settle(window, holds = () => true) {
  let state = JSON.stringify(stateOf(window));
  for (let waited = 0, still = 0; waited < MANAGER_MS && still < 2; waited += STEP_MS) {
    await sleep(STEP_MS);
    const now = JSON.stringify(stateOf(window));
    still = now === state && holds() ? still + 1 : 0;
    state = now;
  }
  return holds();
}

/** @param {Window} window */
async function unminimize(window) {
  if (!window.isMinimized()) return;
  window.restore();
  await settle(window, () => !window.isMinimized());
}

/** @param {Window} window */
async function makeNormal(window) {
  await unminimize(window);
  if (window.isFullScreen()) {
    window.setFullScreen(false);
    await settle(window, () => !window.isFullScreen());
  }
  const bounds = normalBounds.get(window);
  if (normalBounds.delete(window) && bounds) window.setBounds(bounds);
  else if (window.isMaximized()) window.unmaximize();
  else return;
  await settle(window, () => !window.isMaximized());
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {Record<string, (window: Window, params: any) => boolean | Promise<boolean>>} Each tells whether it was granted. */
  const moves = {
    async resize(window, { width, height }) {
      await makeNormal(window);
      const [oldWidth, oldHeight] = window.getContentSize();
      window.setContentSize(width ?? oldWidth, height ?? oldHeight);
      return settle(window);
    },
    async move(window, { x, y }) {
      await makeNormal(window);
      const [oldX, oldY] = window.getPosition();
      window.setPosition(x ?? oldX, y ?? oldY);
      return settle(window);
    },
    async maximize(window) {
      if (!window.isResizable() || !window.isMaximizable()) return false;
      await unminimize(window);
      window.maximize();
      if (await settle(window, () => window.isMaximized())) return true;
      if (!normalBounds.has(window)) normalBounds.set(window, window.getBounds());
      window.setBounds(electron.screen.getDisplayMatching(window.getBounds()).workArea);
      return settle(window);
    },
    minimize(window) {
      window.minimize();
      return settle(window, () => window.isMinimized());
    },
    async restore(window) {
      const wasMinimized = window.isMinimized();
      await (wasMinimized ? unminimize(window) : makeNormal(window));
      return !window.isMinimized() && (wasMinimized || !window.isMaximized());
    },
    async focus(window) {
      agent.call('focus.drop', {}); // Or isFocused would only pretend.
      await unminimize(window);
      window.show();
      window.focus();
      return settle(window, () => window.isFocused());
    },
    zoom(_, { contents, factor }) {
      const page = electron.webContents.fromId(contents);
      page?.setZoomFactor(factor);
      return page !== undefined;
    },
  };

  agent.handle('window.change', async (params) => {
    const window = electron.BaseWindow.fromId(params.window);
    try {
      if (window) return { granted: await moves[params.action](window, params), state: stateOf(window) };
    } catch (error) {
      if (!window?.isDestroyed()) throw error;
    }
    return { gone: true };
  });

  agent.handle('window.close', (params) => {
    const window = electron.BaseWindow.fromId(params.window);
    if (!window || window.isDestroyed()) return { vetoed: false };
    let vetoed = false;
    // Added last, so that it hears the app's own listeners' verdict.
    window.once('close', (event) => (vetoed = event.defaultPrevented));
    window.close();
    return { vetoed };
  });
};
