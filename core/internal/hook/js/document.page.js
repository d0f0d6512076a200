// Runs plugins' scripts in a document. In the page's own world the built-ins may have been
// replaced, so this leans on syntax where it can.

/**
 * @typedef {(exports: object, module: {exports: any}) => void} Factory
 * @typedef {import('../../../../plugin-sdk/js/hook').Hook} Hook
 * @typedef {import('./invoke').Outcome} Outcome
 * @typedef {{version: number, outcome: Promise<Outcome>, connect(): void, remove(): void,
 *   call(name: string, args: unknown): Promise<Outcome>}} Installed
 */

// Events wait in the document until the host's binding arrives, which it may do after the first scripts.
const MAX_WAITING = 1000;

/** @type {typeof import('./invoke').invoke} */
const invoke = /** @type {any} */ (exports).invoke;
/** @type {any} */
const scope = globalThis;

/** @param {Factory} factory */
function evaluate(factory) {
  const loaded = { exports: {} };
  factory(loaded.exports, loaded);
  return loaded.exports;
}

/** @type {(factory: Factory) => (name: string, args: unknown) => Promise<Outcome>} */
exports.runner = (factory) => (name, args) => invoke(() => evaluate(factory), name, args);

/**
 * Installs a hook unless the document has it.
 * @type {(factory: Factory, key: string, version: number, args: unknown) => Installed}
 */
function ensure(factory, key, version, args) {
  if (!scope[key])
    Object.defineProperty(scope, key, { value: install(factory, key, version, args), configurable: true });
  scope[key].connect();
  return scope[key];
}
exports.ensure = ensure;

/**
 * Readies a hook at a document's start, for the script that brings its arguments. A later version
 * replaces an earlier one, whose removal may not have reached the renderer.
 * @type {(factory: Factory, key: string) => void}
 */
exports.stage = (factory, key) => {
  /** @type {(version: number, args: unknown) => void} */
  function start(version, args) {
    if (scope[key]?.version < version) scope[key].remove();
    ensure(factory, key, version, args);
  }
  Object.defineProperty(scope, `${key}_start`, { value: start, configurable: true });
};

/** @type {(factory: Factory, key: string, version: number, args: unknown) => Installed} */
function install(factory, key, version, args) {
  /** @type {(() => void)[]} */
  const undo = [];
  const events = channel(`${key}_emit`);
  /** @type {Hook} */
  const hook = {
    emit: events.emit,
    patch: (target, name, wrap) => void (undo[undo.length] = patch(target, name, wrap)),
    on(target, event, listener) {
      target.addEventListener(event, listener);
      undo[undo.length] = () => target.removeEventListener(event, listener);
    },
    onRemove: (step) => void (undo[undo.length] = step),
  };
  /** @type {object} */
  let loaded;
  events.connect();
  return {
    version,
    outcome: invoke(() => (loaded = evaluate(factory)), 'install', hook, args),
    connect: events.connect,
    call: (name, given) => invoke(() => loaded, name, given),
    remove() {
      delete scope[key];
      events.close();
      for (let i = undo.length - 1; i >= 0; i--) invoke(() => ({ step: undo[i] }), 'step');
    },
  };
}

/** @param {string} binding The global under which the host's binding appears. */
function channel(binding) {
  const { stringify } = JSON;
  /** @type {string[]} */
  let waiting = [];
  let dropped = 0;
  /** @type {((message: string) => void) | undefined} */
  let send;
  return {
    /** @type {Hook['emit']} */
    emit(name, data) {
      if (send) send(stringify({ name, data }));
      else if (waiting.length < MAX_WAITING) waiting[waiting.length] = stringify({ name, data });
      else dropped++;
    },
    connect() {
      const found = scope[binding];
      if (!found) return;
      delete scope[binding];
      send = found;
      for (let i = 0; i < waiting.length; i++) found(waiting[i]);
      if (dropped) found(stringify({ dropped }));
      [waiting, dropped] = [[], 0];
    },
    close() {
      delete scope[binding];
      send = () => {};
    },
  };
}

/**
 * A replacement that the page has since wrapped stays where it is: taking it out would take the wrapper too.
 * @param {any} target
 * @param {PropertyKey} name
 * @param {(original: any) => any} wrap
 */
function patch(target, name, wrap) {
  const own = Object.getOwnPropertyDescriptor(target, name);
  const value = wrap(target[name]);
  Object.defineProperty(target, name, {
    value,
    enumerable: own?.enumerable,
    configurable: true,
    writable: true,
  });
  return () => {
    if (target[name] !== value) return;
    if (own) Object.defineProperty(target, name, own);
    else delete target[name];
  };
}
