// Evaluated through Node's inspector, in an app that is running already.

/**
 * Loads the agent, and closes the inspector's port unless the app had opened it for itself.
 * @param {{file: string, pid: number, channels: import('./types').Channels, keepInspector: boolean}} options
 */
// oxlint-disable-next-line no-unused-vars -- the server appends the call
function bootstrap({ file, pid, channels, keepInspector }) {
  if (process.pid !== pid) throw new Error(`the inspector belongs to process ${process.pid}`);
  // Before Node 20.16 the only way to a loader is the `require` of the inspector's console.
  const builtin = process.getBuiltinModule ?? require;
  // Closing waits for this very call to end, so it cannot be done here. The app got the request to open
  // twice, as an interrupt and through its event loop, which must turn first or would open the port again.
  const { setImmediate } = builtin('node:timers');
  const { close } = builtin('node:inspector');
  const closed =
    keepInspector || new Promise((done) => setImmediate(() => setImmediate(() => done(close()))));
  builtin('node:module').createRequire(file)(file)(channels);
  return closed; // So the closing is the only answer: see Inspector in inspector.go.
}
