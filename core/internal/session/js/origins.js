// Remembers which origins each partition has shown, and reads the localStorage of those that it shows no longer.
'use strict';

const { app, webContents, WebContentsView } = require('electron');

const KEPT = 32;

/** Node's URL gives no origin to file: or to an app's own scheme. @param {string} address */
function originOf(address) {
  const url = URL.parse(address);
  if (url?.protocol === 'file:') return 'file://';
  return url?.host && !/^(chrome|devtools)/.test(url.protocol) ? `${url.protocol}//${url.host}` : undefined;
}

/**
 * Chromium gives an origin's storage only through a document of it. This one is empty and has no
 * JavaScript, so it makes no request and runs no preload script.
 * @param {Electron.WebContents} reader
 * @param {string} origin
 */
async function readThrough(reader, origin) {
  await reader.loadURL('data:text/html,', { baseURLForDataURL: `${origin}/` });
  if (!reader.debugger.isAttached()) reader.debugger.attach();
  /** @type {{entries: string[][]}} */
  const { entries } = await reader.debugger.sendCommand('DOMStorage.getDOMStorageItems', {
    storageId: { securityOrigin: origin, isLocalStorage: true },
  });
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return { origin, localStorage: entries.map(([name, value]) => ({ name, value })) };
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {WeakMap<Electron.Session, Set<string>>} */
  const visited = new WeakMap();
  /** @type {WeakSet<Electron.WebContents>} */
  const readers = new WeakSet();

  /** @param {Electron.WebContents} contents */
  function follow(contents) {
    const origins = visited.get(contents.session) ?? new Set();
    visited.set(contents.session, origins);
    /** @param {string} address */
    const note = (address) => {
      const origin = originOf(address);
      if (!origin || readers.has(contents)) return;
      origins.delete(origin);
      origins.add(origin);
      if (origins.size > KEPT) origins.delete([...origins][0]);
    };
    note(contents.getURL());
    agent.on(contents, 'did-navigate', (_event, address) => note(address));
  }

  /** @type {(session: Electron.Session, origins: string[]) => Promise<{read: object[], unread: string[]}>} */
  async function readAll(session, origins) {
    /** @type {Awaited<ReturnType<typeof readAll>>} */
    const all = { read: [], unread: [] };
    if (origins.length === 0) return all;
    const view = new WebContentsView({ webPreferences: { session, javascript: false, sandbox: true } });
    readers.add(view.webContents);
    for (const origin of origins) {
      try {
        all.read.push(await readThrough(view.webContents, origin));
      } catch {
        all.unread.push(origin); // Such as one of a scheme that is not standard, which has no storage.
      }
    }
    view.webContents?.close();
    return all;
  }

  if (app.isReady()) webContents.getAllWebContents().forEach(follow);
  agent.on(app, 'web-contents-created', (_event, contents) => follow(contents));
  agent.handle('origins.around', async (/** @type {{contents: number}} */ { contents }) => {
    const session = webContents.fromId(contents)?.session;
    if (!session) return {};
    const sharing = webContents.getAllWebContents().filter((c) => c.session === session && !readers.has(c));
    const open = sharing.filter((c) => !c.isCrashed()).map((c) => originOf(c.getURL()));
    const left = [...(visited.get(session) ?? [])].filter((origin) => !open.includes(origin));
    return { sharing: sharing.map((c) => c.id), ...(await readAll(session, left)) };
  });
};
