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
    // Closing waits for this very call to end, so it cannot be done here.
    if (!keepInspector) process.nextTick(builtin('node:inspector').close);
  }
}
