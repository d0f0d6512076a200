// Watches IPC where Electron delivers it. The app's handlers and listeners are never wrapped
// or replaced, so it can still remove them, and there is nothing to put back.
const { app, ipcMain, webContents } = require('electron');

/** @typedef {import('../../../plugin-sdk/js/hook').Hook} Hook */
/** @typedef {(event: unknown, ...args: unknown[]) => unknown} Handler */
/**
 * @typedef {object} Options
 * @property {string[]} channels
 * @property {boolean} captureSend
 * @property {boolean} captureSendToRenderer
 * @property {string[]} redact
 * @property {number} maxEvents
 */

const MAX_ARGS_CHARS = 32 * 1024;

/** @type {typeof import('./values').toJSON} */
const toJSON = /** @type {any} */ (exports).toJSON;

/** @type {Options} */
let options;
/** @type {{channel: string, args: string}[]} */
const events = [];
let overflowed = 0;
/** @type {Map<string, unknown>} */
const stubs = new Map();
/** @type {WeakSet<Electron.IpcMain>} */
const watchedTables = new WeakSet();

/** @param {unknown} channel */
const watched = (channel) =>
  typeof channel === 'string' && (options.channels.includes(channel) || options.channels.includes('*'));

/**
 * Copies arguments at once, before a handler can change them.
 * @param {unknown[]} args
 */
function copy(args) {
  if (events.length >= options.maxEvents) return '';
  try {
    return toJSON(args, MAX_ARGS_CHARS, options.redact);
  } catch (error) {
    return error instanceof RangeError ? '"[too large]"' : '"[unserialisable]"';
  }
}

/**
 * @param {string} channel
 * @param {string} type
 * @param {string} args
 * @param {{ok?: boolean, ms?: number, error?: string, webContentsId?: number}} [outcome]
 */
function record(channel, type, args, outcome) {
  const event = { channel, type, args, ok: true, ms: 0, ts: Date.now(), ...outcome };
  if (events.length < options.maxEvents) events.push(event);
  else overflowed++;
}

/**
 * @param {string} channel
 * @param {Handler} handler
 * @returns {Handler}
 */
function recording(channel, handler) {
  return async (event, ...args) => {
    const copied = copy(args);
    if (stubs.has(channel)) {
      record(channel, 'invoke', copied);
      return stubs.get(channel);
    }
    const started = Date.now();
    try {
      const result = await handler(event, ...args);
      record(channel, 'invoke', copied, { ms: Date.now() - started });
      return result;
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      record(channel, 'invoke', copied, {
        ok: false,
        ms: Date.now() - started,
        error: message.slice(0, 1000),
      });
      throw error;
    }
  };
}

/**
 * Electron looks each invoke up in a private map, which is the one place that sees every handler.
 * @param {Hook} hook
 * @param {Electron.IpcMain} ipc
 */
function watchInvokes(hook, ipc) {
  if (watchedTables.has(ipc)) return;
  watchedTables.add(ipc);
  /** @type {Map<string, Handler>} */
  const handlers = /** @type {any} */ (ipc)._invokeHandlers;
  hook.patch(handlers, 'get', (get) => (channel) => {
    const handler = /** @type {Handler} */ (get.call(handlers, channel));
    return watched(channel) ? recording(channel, handler) : handler;
  });
  // A stub counts as a handler, except when the app registers the real one.
  let registering = false;
  hook.patch(
    handlers,
    'has',
    (has) => (channel) => has.call(handlers, channel) || (!registering && stubs.has(channel)),
  );
  hook.patch(ipc, 'handle', (handle) => (channel, handler) => {
    registering = true;
    try {
      handle.call(ipc, channel, handler);
    } finally {
      registering = false;
    }
  });
}

/**
 * @param {Hook} hook
 * @param {Electron.WebContents} contents
 */
function watchFrames(hook, contents) {
  function watchAll() {
    try {
      for (const frame of contents.mainFrame.framesInSubtree) if (frame) watchInvokes(hook, frame.ipc);
    } catch {
      // Its main frame has gone, or is yet to come.
    }
  }
  watchAll();
  // A navigation to another site may replace a frame.
  for (const event of ['frame-created', 'did-frame-navigate']) hook.on(contents, event, watchAll);
}

/** @param {Hook} hook */
function watchSends(hook) {
  hook.patch(ipcMain, 'emit', (emit) => (channel, ...rest) => {
    const [event, ...args] = /** @type {any[]} */ (rest);
    if (watched(channel) && event?.sender) record(String(channel), 'send', copy(args));
    return emit.call(ipcMain, channel, ...rest);
  });
}

/**
 * webContents.send, sendToFrame and event.reply all end in a frame's send.
 * @param {Hook} hook
 * @param {Electron.WebFrameMain} prototype
 */
function watchSendsToRenderers(hook, prototype) {
  hook.patch(
    prototype,
    'send',
    (send) =>
      /** @this {Electron.WebFrameMain} */
      function (channel, ...args) {
        send.call(this, channel, ...args);
        if (!watched(channel)) return;
        const webContentsId = this.isDestroyed() ? undefined : webContents.fromFrame(this)?.id;
        record(channel, 'send-to-renderer', copy(args), { webContentsId });
      },
  );
}

/**
 * @param {Hook} hook
 * @param {Options} given
 */
exports.install = (hook, given) => {
  options = given;
  watchInvokes(hook, ipcMain);
  if (options.captureSend) watchSends(hook);

  let framesWanted = options.captureSendToRenderer;
  /** @param {Electron.WebContents} contents */
  const watchContents = (contents) => {
    watchInvokes(hook, contents.ipc);
    watchFrames(hook, contents);
    if (!framesWanted || !contents.mainFrame) return;
    framesWanted = false;
    watchSendsToRenderers(hook, Object.getPrototypeOf(contents.mainFrame));
  };
  webContents.getAllWebContents().forEach(watchContents);
  hook.on(app, 'web-contents-created', (_event, contents) => watchContents(contents));
};

/** @param {{channel: string, limit?: number}} filter */
exports.read = ({ channel, limit = Infinity }) => {
  const chosen = events.filter((event) => !channel || event.channel === channel).slice(-limit);
  return {
    count: chosen.length,
    events: chosen.map((event) => ({ ...event, args: JSON.parse(event.args) })),
    overflowed,
  };
};

exports.count = () => ({ events: events.length, overflowed });

/** @param {{channel: string, response: unknown}} stub */
exports.stub = ({ channel, response }) => void stubs.set(channel, response);
