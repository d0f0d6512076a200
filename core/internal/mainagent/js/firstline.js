// Evaluated through Node's inspector in a packaged app that waits under --inspect-brk, before Node has set
// itself up. A breakpoint on the app's first line would need the debugger, which slows the start by a third.

/**
 * Closes the inspector and loads the agent when Electron is about to run the app's own code.
 * Two things that Electron reads just before that give the moment, whichever comes first.
 * @param {string} file
 */
// oxlint-disable-next-line no-unused-vars -- the server appends the call
function firstLine(file) {
  const everything = Object.prototype;
  let loaded = false;

  function load() {
    if (loaded) return;
    loaded = true;
    for (const name of ['v8Flags', 'appCodeLoaded']) Reflect.deleteProperty(everything, name);
    try {
      if (!process.getBuiltinModule) throw new Error('its main process can be driven from Electron 33 on');
      process.getBuiltinModule('node:inspector').close();
      process.getBuiltinModule('node:module').createRequire(file)(file);
    } catch (error) {
      console.error('The agent could not be loaded into the app:', error);
      process.exit(1);
    }
  }

  // A field of the app's package.json, which most apps leave out.
  Object.defineProperty(everything, 'v8Flags', { configurable: true, get: load });
  // A function that Electron puts on `process`, and takes off again to call it.
  Object.defineProperty(everything, 'appCodeLoaded', {
    configurable: true,
    set(callback) {
      const get = () => {
        load();
        return callback;
      };
      Object.defineProperty(this, 'appCodeLoaded', { configurable: true, get });
    },
  });
  return new Promise(() => {}); // For the server to wait on: see Inspector in inspector.go.
}
