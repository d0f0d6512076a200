// Reports and stubs the requests of Electron's net.request, on which net.fetch and session.fetch are built.
// The tap is on their class, so it does not matter when the app took its reference to the function.
const { Readable } = require('node:stream');
const { app, net } = require('electron');

/** @typedef {import('./exchange').Answer} Answer */

/** @type {import('./exchange').Kit} */
let kit;

/**
 * Hooks one request through the Writable methods that start it. It adds no listener: whether
 * 'error' and 'redirect' have any decides what Electron does.
 * @param {any} request
 * @param {{url: string, method: string, headers: Record<string, {name: string, value: string}>}} options
 */
function follow(request, options) {
  const { _write: write, _final: final, emit: announce } = request;
  /** @type {() => [string, string][]} */
  const headers = () => Object.values(options.headers).map(({ name, value }) => [name, value]);
  let exchange = new kit.Exchange({ method: options.method, url: options.url, resourceType: 'net', headers });
  const { sent } = exchange;
  const asking = exchange.ask();
  let aborted = false;

  /** @type {(step: (answer: Answer | null) => void) => void} */
  const whenDecided = (step) => void (asking ? asking.then(step) : step(null));

  request._write = (
    /** @type {Buffer} */ chunk,
    /** @type {string} */ encoding,
    /** @type {() => void} */ done,
  ) => {
    sent.add(chunk);
    whenDecided((answer) => (answer || aborted ? done() : write.call(request, chunk, encoding, done)));
  };
  request._final = (/** @type {() => void} */ done) =>
    whenDecided((answer) => {
      if (!answer && !aborted) return final.call(request, done);
      done();
      if (!answer || aborted) return;
      if (answer.failure) request.emit('error', new Error(answer.failure));
      else request.emit('response', stubbed(answer, options.method));
    });
  request.emit = (/** @type {string} */ event, /** @type {any[]} */ ...args) => {
    if (event === 'abort') {
      aborted = true;
      exchange.end({ failure: 'net::ERR_ABORTED' });
    } else if (event === 'error') {
      exchange.fail(args[0]);
    } else if (event === 'redirect') {
      exchange.end({ status: args[0], headers: Object.entries(args[3]) });
      exchange = new kit.Exchange({ ...exchange.request, method: args[1], url: args[2] });
      exchange.sent = sent;
    } else if (event === 'response' && exchange.follow(args[0])) {
      // This fills the stream's buffer and takes nothing from it, so a body that the app ignores ends too.
      process.nextTick(() => args[0].read(0));
    }
    return announce.call(request, event, ...args);
  };
}

/** @type {(answer: Answer, method: string) => Readable} */
function stubbed(answer, method) {
  const message = new Readable({
    read() {
      const body = kit.bodyOf(answer, method);
      if (body?.length) this.push(body);
      this.push(null);
    },
  });
  const { status: statusCode, statusText: statusMessage, headers } = answer;
  const version = { httpVersion: '1.1', httpVersionMajor: 1, httpVersionMinor: 1 };
  const rawHeaders = Object.entries(headers).flat();
  return Object.assign(message, { statusCode, statusMessage, headers, rawHeaders, ...version });
}

/** @param {import('../../mainagent/js/types').Agent} agent */
function tap(agent) {
  /** @type {WeakSet<object>} */
  const decided = new WeakSet();
  // Electron does not export the class. A request that is never ended sends nothing.
  const prototype = Object.getPrototypeOf(net.request('https://stagewright.invalid/'));
  for (const start of ['write', 'end']) {
    agent.patch(prototype, start, (original) => {
      /** @this {any} */
      return function (/** @type {unknown[]} */ ...args) {
        // No public method tells the address, which may have been given in six parts.
        const options = this._urlLoaderOptions;
        if (!decided.has(this) && !this._firstWrite && kit.matters(options.url)) follow(this, options);
        decided.add(this);
        return original.apply(this, args);
      };
    });
  }
  // net.fetch writes a body only later, when nothing shows any more that the request is nested.
  agent.patch(net, 'request', (original) => (...args) => {
    const request = original(...args);
    if (kit.isNested()) decided.add(request);
    return request;
  });
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  kit = agent.call('network.kit');
  if (app.isReady()) tap(agent);
  else agent.on(app, 'ready', () => tap(agent));
};
