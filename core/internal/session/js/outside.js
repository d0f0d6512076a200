// Reports what the app does outside its windows: opening URLs and files, and writing to the clipboard.
'use strict';

const { pathToFileURL } = require('node:url');
const { app, clipboard, shell } = require('electron');

const MAX_TEXT = 2000;

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { launched }) => {
  /** @param {string} url */
  const external = (url) => agent.emit('outside.opened', { url: url.slice(0, MAX_TEXT) });

  // An app that a person started keeps working for that person.
  agent.patch(shell, 'openExternal', (original) => async (url, options) => {
    external(String(url));
    if (!launched) await original(url, options);
  });
  agent.patch(shell, 'openPath', (original) => async (file) => {
    external(pathToFileURL(file).href);
    return launched ? '' : original(file);
  });
  agent.patch(shell, 'showItemInFolder', (original) => (file) => {
    external(pathToFileURL(file).href);
    if (!launched) original(file);
  });

  // Taken before the patch below: the caller's own write is no effect of the app's.
  const writeText = clipboard.writeText.bind(clipboard);
  agent.handle('clipboard.use', async (/** @type {{write: string | null}} */ { write }) => {
    if (write !== null) await writeText(write);
    return { text: await clipboard.readText() };
  });

  // Chromium hands such links to the system, unless one of the app's listeners objects.
  agent.on(app, 'web-contents-created', (_, /** @type {Electron.WebContents} */ contents) => {
    agent.on(contents, 'will-frame-navigate', ({ url, isMainFrame }) => {
      if (!isMainFrame || !/^(mailto|tel|sms):/.test(url)) return;
      // This event comes next, and a listener that is added now is its last.
      contents.once('will-navigate', (event) => {
        if (event.defaultPrevented || event.url !== url) return;
        external(url);
        if (launched) event.preventDefault();
      });
    });
  });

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
  const owner = /** @type {any} */ (clipboard);
  for (const [name, textOf] of Object.entries(writers).filter(([method]) => method in owner)) {
    agent.patch(owner, name, (original) => (/** @type {unknown[]} */ ...args) => {
      const result = original.apply(owner, args);
      agent.emit('outside.copied', { text: String(textOf(...args)).slice(0, MAX_TEXT) });
      return result;
    });
  }
};
