// Keeps what the app tells its trays, which Electron cannot be asked for afterwards.
// Its export of the class cannot be replaced, so a tray is known from the first thing that it is told.
'use strict';

const { Tray } = require('electron');

/** @typedef {{id: number, hasImage: boolean, toolTip?: string, title?: string, menu?: Electron.Menu | null}} State */

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {WeakMap<Electron.Tray, State>} */
  const states = new WeakMap();
  /** @type {WeakRef<Electron.Tray>[]} By id. A tray that the app lets go of must still vanish. */
  const trays = [];

  /** @param {Electron.Tray} tray */
  function stateOf(tray) {
    const state = states.get(tray) ?? { id: trays.push(new WeakRef(tray)) - 1, hasImage: true };
    states.set(tray, state);
    return state;
  }

  /** @type {Record<string, (value: any) => Partial<State>>} */
  const changes = {
    setToolTip: (toolTip) => ({ toolTip }),
    setTitle: (title) => ({ title }),
    setContextMenu: (menu) => ({ menu }),
    setImage: (image) => ({ hasImage: !image?.isEmpty?.() }),
    on: () => ({}),
    addListener: () => ({}),
  };
  for (const [method, change] of Object.entries(changes)) {
    agent.patch(/** @type {any} */ (Tray.prototype), method, (original) => {
      /**
       * @this {Electron.Tray}
       * @param {unknown[]} args
       */
      return function (...args) {
        const result = original.apply(this, args);
        Object.assign(stateOf(this), change(args[0]));
        return result;
      };
    });
  }

  const all = () => trays.flatMap((ref) => ref.deref() ?? []).filter((tray) => !tray.isDestroyed());

  /** @param {Electron.Tray} tray */
  function describe(tray) {
    const { menu, ...state } = stateOf(tray);
    return { ...state, menu: menu ? { items: agent.call('menu.describe', menu) } : undefined };
  }

  agent.handle('tray.list', () => ({ trays: all().map(describe) }));
  agent.handle('tray.emit', (/** @type {{id: number, event: string}} */ { id, event }) => {
    const tray = all().find((candidate) => stateOf(candidate).id === id);
    if (!tray) return { reason: 'not_found' };
    if (!tray.emit(event, {}, tray.getBounds(), { x: 0, y: 0 })) return { reason: 'no_listener' };
    return { tray: tray.isDestroyed() ? undefined : describe(tray) };
  });
};
