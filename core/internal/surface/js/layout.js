// Reports the app's windows, views and webviews whenever they change, so that
// the server never has to ask before it acts.
'use strict';

const { app, BaseWindow, BrowserWindow, View, webContents } = require('electron');

/**
 * @typedef {object} Pane
 * @property {string} kind
 * @property {number} contents
 * @property {string} target
 * @property {string} title
 * @property {number} zoom
 * @property {number} [window]
 * @property {number} [host]
 * @property {Electron.Rectangle} [bounds]
 * @property {number} [z]
 * @property {boolean} [visible]
 * @property {boolean} [shown]
 * @property {boolean} [minimized]
 * @property {number} [modal]
 * @property {boolean} [maximized]
 * @property {boolean} [focused]
 * @property {boolean} [frameless]
 */

const WINDOW_EVENTS = ['show', 'hide', 'minimize', 'restore', 'resize', 'closed'];
const CONTENTS_EVENTS = ['page-title-updated', 'did-navigate', 'zoom-changed', 'destroyed'];

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {Set<string>} DevTools targets whose webContents is not known yet. */
  const sought = new Set();
  /** @type {WeakMap<Electron.WebContents, string>} */
  const targets = new WeakMap();
  /** @type {WeakSet<object>} */
  const watched = new WeakSet();
  let serial = 0;
  let reported = '';
  let due = false;
  let loaded = true;

  function report() {
    due = false;
    if (!loaded || !app.isReady()) return;
    try {
      const panes = read();
      const text = JSON.stringify(panes);
      if (text !== reported) agent.emit('layout.changed', { serial: ++serial, panes });
      reported = text;
    } catch {
      // Something was half destroyed. The app must not see that as its own exception, and its end is reported next.
    }
  }

  function changed() {
    if (!due) setImmediate(report);
    due = true;
  }

  /**
   * @param {NodeJS.EventEmitter} emitter
   * @param {string[]} events
   */
  function watch(emitter, events) {
    if (watched.has(emitter)) return;
    watched.add(emitter);
    for (const event of events) agent.on(emitter, event, changed);
  }

  /**
   * Some changes have no event.
   * @param {any} owner
   * @param {string[]} methods
   */
  function watchCalls(owner, methods) {
    if (!owner || watched.has(owner)) return;
    watched.add(owner);
    for (const name of methods.filter((method) => typeof owner[method] === 'function')) {
      agent.patch(
        owner,
        name,
        (/** @type {Function} */ original) =>
          /** @this {unknown} */
          function (/** @type {unknown[]} */ ...args) {
            changed();
            return original.apply(this, args);
          },
      );
    }
  }

  /**
   * @param {string} kind
   * @param {Electron.WebContents | undefined} contents
   * @returns {Pane}
   */
  function pane(kind, contents) {
    if (!contents) return { kind, contents: 0, target: '', title: '', zoom: 1 };
    watch(contents, CONTENTS_EVENTS);
    watchCalls(Object.getPrototypeOf(contents), ['setZoomFactor', 'setZoomLevel']);
    const target = targets.get(contents) ?? '';
    return {
      kind,
      contents: contents.id,
      target,
      title: contents.getTitle(),
      zoom: contents.getZoomFactor(),
    };
  }

  /**
   * Lists a window and then its views, bottom first.
   * @param {Electron.BaseWindow} window
   */
  function panesOf(window) {
    watch(window, WINDOW_EVENTS);
    const own = window instanceof BrowserWindow ? window.webContents : undefined;
    if (own?.isDestroyed()) return [];
    const state = {
      window: window.id,
      shown: window.isVisible() && !window.isMinimized(),
      minimized: window.isMinimized(),
      modal: window.getChildWindows().find((child) => child.isModal() && child.isVisible())?.id,
      maximized: window.isMaximized(),
      focused: window.isFocused(),
      frameless: window.getBounds().height === window.getContentBounds().height && !window.isFullScreen(),
    };
    const bounds = { ...window.getContentBounds(), x: 0, y: 0 };
    /** @type {Pane[]} */
    const panes = [{ ...pane('window', own), ...state, bounds, visible: true }];
    if (!own) panes[0].title = window.getTitle();

    /** @type {(view: Electron.View, origin: Electron.Point, shown: boolean) => void} */
    const visit = (view, origin, shown) => {
      watch(view, ['bounds-changed']);
      const box = view.getBounds();
      const at = { ...box, x: origin.x + box.x, y: origin.y + box.y };
      const visible = shown && (view.getVisible?.() ?? true);
      const contents = /** @type {Electron.WebContentsView} */ (view).webContents;
      if (contents && contents !== own && !contents.isDestroyed()) {
        panes.push({ ...pane('webcontents_view', contents), ...state, bounds: at, z: panes.length, visible });
      }
      for (const child of view.children) visit(child, at, visible);
    };
    // The content view is offset by the menu bar, which content coordinates leave out.
    const { x, y } = window.contentView.getBounds();
    visit(window.contentView, { x: -x, y: -y }, true);
    return panes;
  }

  function read() {
    for (const id of sought) {
      // A page from window.open has a target before it has a webContents.
      const contents = webContents.fromDevToolsTargetId(id);
      if (!contents) continue;
      targets.set(contents, id);
      sought.delete(id);
    }
    const panes = BaseWindow.getAllWindows()
      .filter((window) => !window.isDestroyed())
      .toSorted((a, b) => a.id - b.id)
      .flatMap(panesOf);
    for (const contents of webContents.getAllWebContents().toSorted((a, b) => a.id - b.id)) {
      if (contents.isDestroyed() || panes.some((known) => known.contents === contents.id)) continue;
      if (contents.getURL().startsWith('devtools://')) continue;
      const host = panes.find((known) => known.contents === contents.hostWebContents?.id);
      const { window, shown, modal, visible } = host ?? {};
      const kind = contents.getType() === 'webview' ? 'webview' : 'other';
      panes.push({ ...pane(kind, contents), host: host?.contents, window, shown, modal, visible });
    }
    return panes;
  }

  /** @param {any} contents */
  function notePreload(contents) {
    if (contents.getLastWebPreferences?.()?.nodeIntegrationInSubFrames) agent.emit('frames.preload');
  }

  if (app.isReady()) webContents.getAllWebContents().forEach(notePreload);
  agent.on(app, 'web-contents-created', (_, contents) => notePreload(contents));
  agent.handle('layout.read', async (/** @type {{targets: string[]}} */ params) => {
    await app.whenReady();
    for (const id of params.targets) sought.add(id);
    const panes = read();
    reported = JSON.stringify(panes);
    return { serial: ++serial, panes };
  });
  agent.on(app, 'web-contents-created', changed);
  agent.on(app, 'browser-window-created', changed);
  watchCalls(View.prototype, ['addChildView', 'removeChildView', 'setVisible']);
  watchCalls(BaseWindow.prototype, ['setContentView']);
  agent.onUnload(() => (loaded = false));
};
