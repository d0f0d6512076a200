// Holds native dialogs and download prompts for the server to answer, instead of showing them.
'use strict';

const { app, dialog, BaseWindow, webContents } = require('electron');

/** @typedef {import('./types').Answer} Answer */

/**
 * Every dialog function takes an optional window before its options.
 * @param {any[]} args
 * @returns {{parent: Electron.BaseWindow | undefined, options: any}}
 */
function split([first, second]) {
  if (first && !(first instanceof BaseWindow)) return { parent: undefined, options: first };
  return { parent: first && !first.isDestroyed() ? first : undefined, options: second ?? {} };
}

/** @param {Electron.MessageBoxOptions} options */
function describeBox({ message, detail, buttons = [], cancelId, defaultId, checkboxLabel, checkboxChecked }) {
  if (!Array.isArray(buttons)) throw new TypeError('Buttons must be an array');
  // Electron's own rule for the button that Escape stands for.
  const named = buttons.findIndex((label) => ['cancel', 'no'].includes(String(label).toLowerCase()));
  const fallback = defaultId === 0 && buttons.length > 1 ? 1 : 0;
  return {
    type: 'message',
    message: String(message ?? ''),
    detail: String(detail ?? ''),
    buttons: buttons.length > 0 ? buttons.map(String) : ['OK'],
    cancelId: cancelId ?? (named < 0 ? fallback : named),
    checkbox: String(checkboxLabel ?? ''),
    checked: Boolean(checkboxChecked),
  };
}

/**
 * @param {string} type
 * @param {Electron.OpenDialogOptions | Electron.SaveDialogOptions} options
 */
function describePicker(type, { title, message, defaultPath, filters, properties }) {
  /** @type {string[]} */
  const traits = properties ?? ['openFile'];
  const folders = traits.includes('openDirectory');
  return {
    type,
    message: String(message || title || ''),
    defaultPath: String(defaultPath ?? ''),
    extensions: (filters ?? []).flatMap((filter) => filter.extensions ?? []).map(String),
    multiple: traits.includes('multiSelections'),
    folders,
    // Only macOS can offer both; elsewhere such a dialog picks folders.
    files: !folders || (traits.includes('openFile') && process.platform === 'darwin'),
    create: traits.includes('promptToCreate') && process.platform === 'win32',
  };
}

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { hold, leavePages }) => {
  /** @type {Map<number, (answer: Answer) => void>} */
  const held = new Map();
  let lastID = 0;
  /** @type {{type: string, contents: number} | undefined} The alert or confirm that Electron is about to show. */
  let fromPage;

  /**
   * @param {object} description
   * @param {Electron.BaseWindow} [parent]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer>}
   */
  function ask(description, parent, signal) {
    if (signal?.aborted) return Promise.resolve({});
    const id = ++lastID;
    const { promise, resolve } = Promise.withResolvers();
    const withdraw = () => {
      agent.emit('dialog.closed', { id });
      held.get(id)?.({});
    };
    held.set(id, (answer) => {
      held.delete(id);
      parent?.off('closed', withdraw);
      signal?.removeEventListener('abort', withdraw);
      resolve(answer);
    });
    parent?.on('closed', withdraw);
    signal?.addEventListener('abort', withdraw);
    agent.emit('dialog.opened', { ...description, id, parent: parent?.id });
    return promise;
  }

  /** @type {(description: object, parent?: Electron.BaseWindow) => Answer} */
  const askSync = (description, parent) => agent.ask('dialog.opened', { ...description, parent: parent?.id });

  /**
   * Replaces one dialog function. Before the app is ready the original runs, and throws.
   * @param {any} name
   * @param {(options: any, parent?: Electron.BaseWindow) => unknown} run
   */
  function replace(name, run) {
    agent.patch(/** @type {any} */ (dialog), name, (original) => (/** @type {any[]} */ ...args) => {
      if (!app.isReady() || !(hold || fromPage)) return original(...args);
      const { parent, options } = split(args);
      return run(options, parent);
    });
  }

  replace('showMessageBox', (options, parent) => {
    const box = describeBox(options);
    return ask({ ...box, ...fromPage }, parent, options.signal).then((answer) => ({
      response: answer.button ?? box.cancelId,
      checkboxChecked: answer.checkbox ?? box.checked,
    }));
  });
  replace('showMessageBoxSync', (options, parent) => {
    const box = describeBox(options);
    return askSync(box, parent).button ?? box.cancelId;
  });
  replace('showOpenDialog', async (options, parent) => {
    const { paths } = await ask(describePicker('open', options), parent);
    return { canceled: !paths, filePaths: paths ?? [] };
  });
  replace('showOpenDialogSync', (options, parent) => askSync(describePicker('open', options), parent).paths);
  replace('showSaveDialog', async (options, parent) => {
    const { paths } = await ask(describePicker('save', options), parent);
    return { canceled: !paths, filePath: paths?.[0] ?? '' };
  });
  replace(
    'showSaveDialogSync',
    (options, parent) => askSync(describePicker('save', options), parent).paths?.[0] ?? '',
  );

  let printingCancelled = false;

  /** @param {Electron.WebContents} prototype */
  function cancelPrinting(prototype) {
    if (printingCancelled) return;
    printingCancelled = true;
    // A silent job too: it would come out of a real printer.
    agent.patch(prototype, 'print', () => (_options, done) => {
      agent.emit('dialog.print');
      if (done) setImmediate(done, false, 'Print job canceled');
    });
  }

  /** @param {Electron.WebContents} contents */
  function watchPage(contents) {
    // Electron shows alert() and confirm() with showMessageBox, from inside its listener to this event.
    const emitter = /** @type {NodeJS.EventEmitter} */ (contents);
    const own = emitter.listeners('-run-dialog');
    agent.on(emitter, '-run-dialog', (info) => (fromPage = { type: info.dialogType, contents: contents.id }));
    for (const listener of /** @type {(() => void)[]} */ (own))
      emitter.off('-run-dialog', listener).on('-run-dialog', listener);
    agent.on(emitter, '-run-dialog', () => (fromPage = undefined));
    if (hold) cancelPrinting(Object.getPrototypeOf(contents));
    agent.on(contents, 'will-prevent-unload', (event) => {
      if (leavePages) event.preventDefault();
      agent.emit('dialog.beforeunload', { contents: contents.id, left: event.defaultPrevented });
    });
  }

  /**
   * @param {Electron.Event} event
   * @param {Electron.DownloadItem} item
   */
  function download(event, item) {
    if (event.defaultPrevented) return;
    const url = item.getURL();
    if (hold && !item.getSavePath()) {
      // The prompt opens as soon as this event returns, so it can only be held by blocking.
      const options = item.getSaveDialogOptions();
      options.defaultPath ||= item.getFilename();
      const { paths } = askSync({ ...describePicker('save', options), download: true });
      if (!paths) return event.preventDefault();
      item.setSavePath(paths[0]);
    }
    agent.emit('download.started');
    item.once('done', (_, state) => agent.emit('download.done', { url, state, path: item.getSavePath() }));
  }

  /** @type {WeakSet<Electron.Session>} */
  const sessions = new WeakSet();

  /** @param {Electron.Session} session */
  function watchDownloads(session) {
    if (sessions.has(session)) return;
    sessions.add(session);
    // A listener could not count on running after the app's own, which may choose the path.
    agent.patch(/** @type {NodeJS.EventEmitter} */ (session), 'emit', (original) => (name, ...args) => {
      const heard = original.call(session, name, ...args);
      if (name === 'will-download') download(args[0], args[1]);
      return heard;
    });
  }

  agent.handle('dialog.answer', ({ id, answer }) => {
    const settle = held.get(id);
    settle?.(answer);
    return { open: Boolean(settle) };
  });
  agent.handle('dialog.policy', (policy) => void (leavePages = policy.leavePages));
  agent.on(app, 'session-created', watchDownloads);
  agent.on(app, 'web-contents-created', (_, contents) => watchPage(contents));
  for (const contents of app.isReady() ? webContents.getAllWebContents() : []) {
    watchPage(contents);
    watchDownloads(contents.session);
  }
  agent.onUnload(() => {
    for (const settle of held.values()) settle({});
  });
};
