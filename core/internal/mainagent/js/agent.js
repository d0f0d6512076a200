// The agent's core: it connects the main process to the server and loads the modules that do the work.
// Messages are those of the DevTools protocol: JSON, each ended by a NUL.
'use strict';

const fs = require('node:fs');
const net = require('node:net');
const { StringDecoder } = require('node:string_decoder');
const vm = require('node:vm');
const { app } = require('electron');

// The app may replace these later.
const { parse, stringify } = JSON;

/**
 * Returns a function that asks the server and blocks until it answers.
 * @param {number | string | undefined} address
 * @returns {import('./types').Agent['ask']}
 */
function openAsks(address) {
  const fd = typeof address === 'string' ? fs.openSync(address, 'r+') : address;
  return (method, params) => {
    if (fd === undefined) throw new Error('only a launched app can wait for the server');
    const reply = exchange(fd, stringify({ method, params }));
    if (reply === undefined) return app.exit(1); // Nobody is left to answer.
    const { result, error } = parse(reply);
    if (error) throw new Error(error);
    return result;
  };
}

/**
 * Sends one message and reads one, or nothing if the server has gone.
 * @param {number} fd
 * @param {string} message
 */
function exchange(fd, message) {
  const out = Buffer.from(message + '\0');
  const chunks = [];
  for (let sent = 0; ;) {
    try {
      while (sent < out.length) sent += fs.writeSync(fd, out, sent);
      const chunk = Buffer.allocUnsafe(65536);
      const length = fs.readSync(fd, chunk, 0, chunk.length, null);
      if (length === 0) return undefined;
      chunks.push(chunk.subarray(0, length));
      if (chunk[length - 1] === 0) return Buffer.concat(chunks).toString().slice(0, -1);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EINTR') return undefined;
    }
  }
}

/**
 * Opens the channel of calls. It is read without a stream, which would add a third to each round trip.
 * @param {number | string} address
 * @param {(message: any) => void} receive
 */
function openCalls(address, receive) {
  const buffer = Buffer.allocUnsafe(65536);
  const decoder = new StringDecoder('utf8');
  let partial = '';
  /** @param {number} length */
  function callback(length) {
    const messages = decoder.write(buffer.subarray(0, length)).split('\0');
    messages[0] = partial + messages[0];
    partial = messages.pop() ?? '';
    for (const message of messages) receive(parse(message));
    return true;
  }
  const onread = { buffer, callback };
  return typeof address === 'string'
    ? net.connect({ path: address, onread })
    : new net.Socket({ fd: address, onread });
}

/**
 * @param {any} owner
 * @param {PropertyKey} key
 * @param {(original: any) => any} wrap
 * @returns {() => void} Undoes the patch.
 */
function patch(owner, key, wrap) {
  const own = Object.getOwnPropertyDescriptor(owner, key);
  const original = owner[key];
  let current = wrap(original);
  const standIn =
    typeof current === 'function'
      ? new Proxy(current, { apply: (_, self, args) => Reflect.apply(current, self, args) })
      : current;
  const enumerable = own?.enumerable ?? false;
  Object.defineProperty(owner, key, { value: standIn, enumerable, configurable: true, writable: true });
  return () => {
    current = original;
    if (owner[key] !== standIn) return;
    if (own) Object.defineProperty(owner, key, own);
    else delete owner[key];
  };
}

/** @param {import('./types').Channels} channels */
function connect({ calls, asks }) {
  const socket = openCalls(calls, serve);
  const ask = openAsks(asks);
  /** @type {Map<string, (params: any) => unknown>} */
  const handlers = new Map();
  /** @type {Map<string, (() => void)[]>} */
  const teardowns = new Map();

  /** @param {object} message */
  function send(message) {
    if (socket.writable) socket.write(stringify(message) + '\0');
  }

  /** @type {import('./types').Agent['call']} */
  function call(method, params) {
    const handler = handlers.get(method);
    if (!handler) throw new Error(`the agent has no method ${method}`);
    return handler(params ?? {});
  }

  /** @param {{id: number, method: string, params?: object}} command */
  async function serve({ id, method, params }) {
    try {
      send({ id, result: (await call(method, params)) ?? {} });
    } catch (error) {
      const { message = error, data } = Object(error);
      send({ id, error: { code: handlers.has(method) ? -32000 : -32601, message: String(message), data } });
    }
  }

  /** @param {{name: string}} module */
  function unload({ name }) {
    for (const teardown of teardowns.get(name)?.reverse() ?? []) {
      try {
        teardown();
      } catch {
        // What it would restore is already destroyed; the other teardowns must still run.
      }
    }
    teardowns.delete(name);
  }

  function unloadAll() {
    for (const name of [...teardowns.keys()].reverse()) unload({ name });
  }

  /** @param {import('./types').Module} module */
  function load({ name, source, config }) {
    unload({ name });
    /** @type {(() => void)[]} */
    const undo = [];
    teardowns.set(name, undo);
    /** @type {import('./types').Agent} */
    const agent = {
      ask,
      call,
      emit: (method, params = {}) => send({ method, params }),
      handle(method, handler) {
        handlers.set(method, handler);
        undo.push(() => handlers.get(method) === handler && handlers.delete(method));
      },
      on(emitter, event, listener) {
        emitter.on(event, listener);
        // A weak reference lets closed windows be collected in a long session.
        const [weakEmitter, weakListener] = [new WeakRef(emitter), new WeakRef(listener)];
        undo.push(() => weakEmitter.deref()?.off(event, weakListener.deref() ?? unloadAll));
      },
      patch: (owner, key, wrap) => void undo.push(patch(owner, key, wrap)),
      onUnload: (teardown) => void undo.push(teardown),
    };
    try {
      const loaded = { exports: /** @type {any} */ ({}) };
      const filename = `stagewright:${name}`;
      vm.compileFunction(source, ['module', 'exports', 'require'], { filename })(
        loaded,
        loaded.exports,
        require,
      );
      loaded.exports(agent, config);
    } catch (error) {
      unload({ name });
      throw error;
    }
  }

  handlers.set('agent.load', load).set('agent.unload', unload).set('agent.unloadAll', unloadAll);
  socket.on('error', () => {}); // 'close' follows.

  if (asks === undefined) socket.on('close', unloadAll);
  else for (const module of ask('agent.boot')) load(module);
}

module.exports = connect;

// The app must not find us in its module cache, nor its children in their environment.
delete require.cache[__filename];
const inherited = process.env.STAGEWRIGHT_CHANNELS;
if (inherited) {
  delete process.env.STAGEWRIGHT_CHANNELS;
  connect(parse(inherited));
}
