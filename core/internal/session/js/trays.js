// Keeps what the app tells its trays, which Electron cannot be asked for afterwards.
'use strict';

const { Tray } = require('electron');

/** @typedef {{id: number, hasImage: boolean, toolTip?: string, title?: string, menu?: Electron.Menu | null}} State */

/** Electron's export of the class cannot be replaced, so a tray that the app has not touched is looked for on the heap. */
function traysOnTheHeap() {
  const inspector = new (require('node:inspector').Session)();
  /** @type {(method: string, params: object) => any} A session on its own thread answers at once. */
  const ask = (method, params) => {
    let answer;
    inspector.post(method, params, (_error, result) => (answer = result));
    return answer;
  };
  const box = { prototype: Tray.prototype, found: /** @type {Electron.Tray[]} */ ([]) };
  Reflect.set(globalThis, '__stagewright_trays', box);
  inspector.connect();
  try {
    const { result } = ask('Runtime.evaluate', { expression: '__stagewright_trays.prototype' });
    const { objects } = ask('Runtime.queryObjects', { prototypeObjectId: result.objectId });
    const functionDeclaration = 'function () { __stagewright_trays.found = this }';
    ask('Runtime.callFunctionOn', { objectId: objects.objectId, functionDeclaration });
  } finally {
    inspector.disconnect();
    Reflect.deleteProperty(globalThis, '__stagewright_trays');
  }
  return box.found;
}

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { launched }) => {
  /** @type {WeakMap<Electron.Tray, State>} */
  const states = new WeakMap();
  /** @type {WeakRef<Electron.Tray>[]} By id. A tray that the app lets go of must still vanish. */
  const trays = [];
  let complete = launched;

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

  const live = () => trays.flatMap((ref) => ref.deref() ?? []).filter((tray) => !tray.isDestroyed());

  function all() {
    if (!complete || live().length === 0) traysOnTheHeap().forEach(stateOf);
    complete = true;
    return live();
  }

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
