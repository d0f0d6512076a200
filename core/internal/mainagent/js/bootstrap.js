// Evaluated through Node's inspector, in apps that were not started with the agent.

/**
 * Loads the agent, and closes the inspector's port unless the app had opened it for itself.
 * @param {{file: string, pid: number, channels?: import('./types').Channels, keepInspector?: boolean}} options
 */
// oxlint-disable-next-line no-unused-vars -- the server appends the call
function bootstrap({ file, pid, channels, keepInspector }) {
  if (pid && process.pid !== pid) throw new Error(`the inspector belongs to process ${process.pid}`);
  // Before Node 20.16 the only way to a loader is the `require` of the inspector's console.
  const builtin = process.getBuiltinModule ?? require;
  try {
    const connect = builtin('node:module').createRequire(file)(file);
    if (channels) connect(channels);
  } finally {
    // Closing waits for this very call to end, so it cannot be done here. A running app got the request to open
    // twice, as an interrupt and through its event loop, which must turn first or would open the port again.
    const { setImmediate } = builtin('node:timers');
    const { close } = builtin('node:inspector');
    if (!channels) process.nextTick(close);
    else if (!keepInspector) setImmediate(() => setImmediate(close));
  }
}
