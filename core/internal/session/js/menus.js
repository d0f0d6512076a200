// Describes and clicks the application menu, and holds context menus instead of showing them.
'use strict';

const { app, BaseWindow, BrowserWindow, Menu, webContents } = require('electron');

/**
 * A label as it is displayed: "&File" reads "File" and "A && B" reads "A & B".
 * @param {string | undefined} label
 */
const displayed = (label) => (label ?? '').replaceAll(/&(.)/g, (all, next) => (next === ' ' ? all : next));

/** @type {WeakSet<Function>} Electron gives every item a click, also those whose template had none. */
const idleClicks = new WeakSet();

/**
 * @param {Electron.Menu} menu
 * @returns {import('./types').Item[]}
 */
function describe(menu) {
  return menu.items.map((item) => ({
    label: displayed(item.label),
    written: item.label,
    id: item.id === undefined ? undefined : String(item.id),
    sublabel: item.sublabel,
    toolTip: item.toolTip,
    idle: idleClicks.has(item.click),
    type: item.type,
    role: item.role ?? undefined,
    accelerator: item.accelerator ?? /** @type {any} */ (item).getDefaultRoleAccelerator?.() ?? undefined,
    enabled: item.enabled,
    visible: item.visible,
    checked: item.type === 'checkbox' || item.type === 'radio' ? item.checked : undefined,
    submenu: item.submenu ? describe(item.submenu) : undefined,
  }));
}

/**
 * On macOS the system runs most roles, and click() does nothing for them. This gives what the system would do.
 * @param {string} role In lower case.
 * @param {any} window
 * @param {any} contents
 * @returns {(() => void) | null | undefined} Nothing if click() works, and null if only a person can run the role.
 */
function systemRole(role, window, contents) {
  if (process.platform !== 'darwin' || !role) return undefined;
  if (
    [
      'reload',
      'forcereload',
      'toggledevtools',
      'resetzoom',
      'zoomin',
      'zoomout',
      'togglespellchecker',
    ].includes(role)
  )
    return undefined;
  const edits = ['undo', 'redo', 'cut', 'copy', 'paste', 'pasteAndMatchStyle', 'delete', 'selectAll'];
  const edit = edits.find((name) => name.toLowerCase() === role);
  if (edit) return () => contents?.[edit]();
  if (role === 'close' || role === 'minimize') return () => window?.[role]();
  return role === 'quit' ? () => app.quit() : null;
}

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { hold }) => {
  /** @type {{menu: Electron.Menu, options: Electron.PopupOptions} | undefined} */
  let popup;
  /** @type {WeakMap<Electron.BaseWindow, Electron.Menu | null>} On Linux and Windows a window may have its own. */
  const windowMenus = new WeakMap();

  function closePopup() {
    if (!popup) return;
    const { menu, options } = popup;
    popup = undefined;
    agent.emit('menu.closed');
    menu.emit('menu-will-close', {});
    options.callback?.();
  }

  /** @typedef {{from: string, window: number, contents: number}} Where */

  /** @param {Where} where */
  function menuAt({ from, window }) {
    if (from === 'context') return popup?.menu;
    const owner = BaseWindow.fromId(window);
    return owner && windowMenus.has(owner) ? windowMenus.get(owner) : Menu.getApplicationMenu();
  }

  agent.patch(Menu, 'buildFromTemplate', (original) => (template) => {
    const menu = original.call(Menu, template);
    const busy = new Set(template.filter((entry) => entry.click).map((entry) => entry.label ?? ''));
    for (const item of menu.items) {
      if (item.type === 'normal' && !item.role && !busy.has(item.label)) idleClicks.add(item.click);
    }
    return menu;
  });

  agent.handle('menu.describe', describe);
  agent.handle('menu.read', (/** @type {Where} */ where) => {
    const menu = menuAt(where);
    return { items: menu ? describe(menu) : [] };
  });

  // The server has chosen the item from a description. Its label shows that the menu is still the same.
  agent.handle(
    'menu.click',
    (/** @type {Where & {indexes: number[], label: string, expires: number}} */ where) => {
      /** @type {Electron.MenuItem | undefined} */
      let item;
      for (const index of where.indexes) item = (item ? item.submenu : menuAt(where))?.items[index];
      if (Date.now() > where.expires) return { clicked: false }; // The caller may have been told that it failed.
      if (!item?.enabled || displayed(item.label) !== where.label) return { clicked: false };

      const inPopup = where.from === 'context';
      const window = (inPopup && popup?.options.window) || BaseWindow.fromId(where.window) || undefined;
      const own = window instanceof BrowserWindow ? window.webContents : undefined;
      const contents = webContents.fromId(where.contents) ?? own;
      const system = systemRole(item.role?.toLowerCase() ?? '', window, contents);
      if (system === null) return { clicked: false, systemOnly: true };
      const chosen = item;
      // The reply goes first, since the item may block or quit. What it throws is the app's own error.
      setImmediate(() => {
        const held = popup;
        try {
          // A role does nothing without its window and contents.
          if (system) system();
          else chosen.click({ triggeredByAccelerator: false }, window, contents);
        } finally {
          if (popup === held) closePopup();
        }
      });
      return { clicked: true };
    },
  );
  agent.handle('menu.dismiss', closePopup);

  if (process.platform !== 'darwin') {
    agent.patch(BaseWindow.prototype, 'setMenu', (original) => {
      /** @this {Electron.BaseWindow} */
      return function (menu) {
        windowMenus.set(this, menu);
        original.call(this, menu);
      };
    });
    agent.patch(BaseWindow.prototype, 'removeMenu', (original) => {
      /** @this {Electron.BaseWindow} */
      return function () {
        windowMenus.set(this, null);
        original.call(this);
      };
    });
  }
  if (!hold) return;

  agent.patch(Menu.prototype, 'popup', () => {
    /** @this {Electron.Menu} */
    return function (options = {}) {
      closePopup();
      popup = { menu: this, options };
      this.emit('menu-will-show', {});
      agent.emit('menu.opened', { items: describe(this) });
    };
  });
  agent.patch(Menu.prototype, 'closePopup', () => {
    /** @this {Electron.Menu} */
    return function () {
      if (popup?.menu === this) closePopup();
    };
  });
};
