const { ipcMain, webContents } = require('electron');

const MAX_RESULT_CHARS = 16 * 1024 * 1024;

/** @type {typeof import('./values').toJSON} */
const toJSON = /** @type {any} */ (exports).toJSON;

/**
 * Finds and calls a handler as Electron does for a renderer: the frame's and the window's own handlers come first.
 * @param {{channel: string, args: unknown[], contentsId: number}} call
 */
exports.invoke = async ({ channel, args, contentsId }) => {
  const sender = webContents.fromId(contentsId);
  const frame = sender?.mainFrame ?? null;
  /** @type {Map<string, Function>[]} */
  const tables = [frame?.ipc, sender?.ipc, ipcMain].flatMap((ipc) =>
    ipc ? [/** @type {any} */ (ipc)._invokeHandlers] : [],
  );
  const handler = tables.find((table) => table.has(channel))?.get(channel);
  if (!handler) {
    const known = tables.flatMap((table) => [...table.keys()]);
    throw new Error(`it has no handler. The app handles: ${known.join(', ') || 'nothing'}`);
  }
  const event = {
    type: 'frame',
    sender: sender ?? null,
    senderFrame: frame,
    frameId: frame?.routingId ?? 0,
    processId: frame?.processId ?? 0,
  };
  const result = await handler(event, ...args);
  try {
    return { result: JSON.parse(toJSON(result, MAX_RESULT_CHARS)) };
  } catch (error) {
    // The handler has run, so this is no failure: a caller would run it again.
    return { result: error instanceof RangeError ? '[too large]' : '[unserialisable]' };
  }
};
