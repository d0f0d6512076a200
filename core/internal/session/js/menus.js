// Describes and clicks the application menu, and holds context menus instead of showing them.
'use strict';

const { BaseWindow, BrowserWindow, Menu, webContents } = require('electron');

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
  agent.handle('menu.click', (/** @type {Where & {indexes: number[], label: string}} */ where) => {
    /** @type {Electron.MenuItem | undefined} */
    let item;
    for (const index of where.indexes) item = (item ? item.submenu : menuAt(where))?.items[index];
    if (!item?.enabled || displayed(item.label) !== where.label) return { clicked: false };

    const inPopup = where.from === 'context';
    const window = (inPopup && popup?.options.window) || BaseWindow.fromId(where.window) || undefined;
    const own = window instanceof BrowserWindow ? window.webContents : undefined;
    const chosen = item;
    // The reply goes first, since the item may block or quit. What it throws is the app's own error.
    setImmediate(() => {
      const held = popup;
      try {
        // A role does nothing without its window and contents.
        chosen.click({ triggeredByAccelerator: false }, window, webContents.fromId(where.contents) ?? own);
      } finally {
        if (popup === held) closePopup();
      }
    });
    return { clicked: true };
  });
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
