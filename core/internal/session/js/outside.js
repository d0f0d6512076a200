// Reports what the app does outside its windows: opening URLs and files, and writing to the clipboard.
// A renderer without a sandbox has these powers too, and gets this same file as a preload script.
'use strict';

const electron = require('electron');

const MAX_TEXT = 2000;
const CHANNEL = 'stagewright:outside';

/** @typedef {import('../../mainagent/js/types').Agent} Agent */

/**
 * @param {Pick<Agent, 'patch' | 'emit'>} agent
 * @param {boolean} stops An app that a person started keeps working for that person.
 */
function watchShell({ patch, emit }, stops) {
  const { shell } = electron;
  /** @param {string} url */
  const external = (url) => emit('outside.opened', { url: url.slice(0, MAX_TEXT) });
  /** @param {string} file */
  const externalFile = (file) => external(require('node:url').pathToFileURL(file).href);

  patch(shell, 'openExternal', (original) => async (url, options) => {
    external(String(url));
    if (!stops) await original(url, options);
  });
  patch(shell, 'openPath', (original) => async (file) => {
    externalFile(file);
    return stops ? '' : original(file);
  });
  patch(shell, 'showItemInFolder', (original) => (file) => {
    externalFile(file);
    if (!stops) original(file);
  });
}

/** @param {Pick<Agent, 'patch' | 'emit'>} agent */
function watchClipboard({ patch, emit }) {
  /** @type {Record<string, (...args: any[]) => unknown>} The text that each way of writing puts there. */
  const writers = {
    writeText: (text) => text,
    writeHTML: (markup) => markup,
    writeRTF: () => '',
    writeImage: () => '',
    writeBuffer: () => '',
    writeBookmark: (_, url) => url,
    write: (data) => data?.text ?? data?.html ?? '',
  };
  const owner = /** @type {any} */ (electron.clipboard ?? {});
  for (const [name, textOf] of Object.entries(writers).filter(([method]) => method in owner)) {
    patch(owner, name, (original) => (/** @type {unknown[]} */ ...args) => {
      const result = original.apply(owner, args);
      emit('outside.copied', { text: String(textOf(...args)).slice(0, MAX_TEXT) });
      return result;
    });
  }
}

/**
 * Gives a session the preload script, but only once it has a page without a sandbox.
 * @param {Agent} agent
 * @param {string} source
 */
function watchRenderers(agent, source) {
  /** @type {WeakSet<Electron.Session>} */
  const sessions = new WeakSet();
  agent.on(electron.app, 'web-contents-created', (_, /** @type {Electron.WebContents} */ contents) => {
    if (/** @type {any} */ (contents).getLastWebPreferences?.()?.sandbox !== false) return;
    agent.on(contents.ipc, CHANNEL, (_event, method, params) => {
      if (method === 'outside.opened' || method === 'outside.copied') agent.emit(method, params);
    });
    if (sessions.has(contents.session)) return;
    sessions.add(contents.session);
    // Relative paths start in the agent's own folder, which is private and goes with the server.
    const filePath = require('node:path').join(require.resolve.paths('./')?.[0] ?? '', `${process.pid}.cjs`);
    if (!require('node:fs').existsSync(filePath)) require('node:fs').writeFileSync(filePath, source);
    contents.session.registerPreloadScript?.({ type: 'frame', filePath });
  });
}

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { launched, preload }) => {
  const { app, clipboard } = electron;
  // Taken before it is watched: the caller's own write is no effect of the app's.
  const writeText = clipboard.writeText.bind(clipboard);
  agent.handle('clipboard.use', async (/** @type {{write: string | null}} */ { write }) => {
    if (write !== null) await writeText(write);
    return { text: await clipboard.readText() };
  });
  watchShell(agent, launched);
  watchClipboard(agent);
  if (preload) watchRenderers(agent, preload);

  // Chromium hands such links to the system, unless one of the app's listeners objects.
  agent.on(app, 'web-contents-created', (_, /** @type {Electron.WebContents} */ contents) => {
    agent.on(contents, 'will-frame-navigate', ({ url, isMainFrame }) => {
      if (!isMainFrame || !/^(mailto|tel|sms):/.test(url)) return;
      // This event comes next, and a listener that is added now is its last.
      contents.once('will-navigate', (event) => {
        if (event.defaultPrevented || event.url !== url) return;
        agent.emit('outside.opened', { url: url.slice(0, MAX_TEXT) });
        if (launched) event.preventDefault();
      });
    });
  });
};

if (process.type === 'renderer' && electron.shell) {
  /** @type {Pick<Agent, 'patch' | 'emit'>} */
  const here = {
    patch: (owner, key, wrap) => void (owner[key] = wrap(owner[key])),
    emit: (method, params) => electron.ipcRenderer.send(CHANNEL, method, params),
  };
  watchShell(here, true);
  // On Linux a renderer's clipboard calls are made by the main process.
  if (process.platform !== 'linux') watchClipboard(here);
}
