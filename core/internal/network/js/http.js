// Reports and stubs the requests of Node's http and https modules, on which axios, got and node-fetch
// are built. The tap is where a request asks its agent for a connection, so a stubbed one makes none.
const http = require('node:http');
const { Socket, isIPv6 } = require('node:net');
const zlib = require('node:zlib');

/** @typedef {import('./exchange').Answer} Answer */

/** @type {import('./exchange').Kit} */
let kit;

/** @type {Record<string, () => import('node:stream').Transform>} */
const DECODERS = { gzip: zlib.createUnzip, deflate: zlib.createUnzip, br: zlib.createBrotliDecompress };
/** @type {Record<string, string>} The codes by which an app tells failures apart. */
const CODES = {
  'net::ERR_ADDRESS_UNREACHABLE': 'EHOSTUNREACH',
  'net::ERR_CONNECTION_REFUSED': 'ECONNREFUSED',
  'net::ERR_INTERNET_DISCONNECTED': 'ENETUNREACH',
  'net::ERR_NAME_NOT_RESOLVED': 'ENOTFOUND',
  'net::ERR_TIMED_OUT': 'ETIMEDOUT',
};

/** A connection to nowhere, which keeps a real one's timeouts. */
class StubSocket extends Socket {
  /** @override */
  _read() {}
  /** @override @type {Socket['_write']} */
  _write(_chunk, _encoding, done) {
    done();
  }
  /** @override @type {NonNullable<Socket['_writev']>} */
  _writev(_chunks, done) {
    done();
  }
}

/** @type {(answer: Answer, method: string) => Buffer} */
function onWire(answer, method) {
  const body = kit.bodyOf(answer, method) ?? Buffer.alloc(0);
  // The body is sent whole and plain.
  const framing = { 'content-encoding': undefined, 'transfer-encoding': undefined, connection: 'close' };
  const headers = Object.entries({ ...answer.headers, ...framing, 'content-length': body.length });
  const lines = headers.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}\r\n`));
  return Buffer.concat([
    Buffer.from(`HTTP/1.1 ${answer.status} ${answer.statusText}\r\n${lines.join('')}\r\n`),
    body,
  ]);
}

/** @type {(request: any, asking: Promise<Answer | null>) => Promise<void>} */
async function answerInPlace(request, asking) {
  const socket = new StubSocket().setTimeout(request.timeout ?? request.agent.options?.timeout ?? 0);
  const [connected, written] = ['socket', 'finish'].map(
    (event) => new Promise((resolve) => request.once(event, resolve)),
  );
  request.onSocket(socket);
  const [answer] = await Promise.all([asking, connected]);
  if (!answer || answer.failure) {
    const failure = answer?.failure ?? 'net::ERR_CONNECTION_RESET';
    return void socket.destroy(Object.assign(new Error(failure), { code: CODES[failure] ?? 'ECONNRESET' }));
  }
  if (request.hasHeader('expect')) socket.push('HTTP/1.1 100 Continue\r\n\r\n');
  await written;
  socket.push(onWire(answer, request.method));
}

/**
 * It adds no listener: whether 'error' and 'response' have any decides what Node does.
 * @type {(request: any, exchange: import('./exchange').Reported) => void}
 */
function follow(request, exchange) {
  for (const method of ['write', 'end']) {
    const original = request[method];
    request[method] = (/** @type {any[]} */ ...args) => {
      const [chunk, encoding] = args;
      const result = original.apply(request, args);
      if (chunk instanceof Uint8Array) exchange.sent.add(chunk);
      if (typeof chunk === 'string')
        exchange.sent.add(Buffer.from(chunk, Buffer.isEncoding(encoding) ? encoding : 'utf8'));
      return result;
    };
  }
  const { emit: announce } = request;
  request.emit = (/** @type {string} */ event, /** @type {any[]} */ ...args) => {
    const [given] = args;
    if (event === 'error') exchange.fail(given);
    if (event === 'response') exchange.follow(given, DECODERS[given.headers['content-encoding']]);
    if (event === 'upgrade')
      exchange.end({ status: given.statusCode, headers: Object.entries(given.headers) });
    if (event === 'close' && !request.res?.complete) exchange.end({ failure: 'aborted' });
    return announce.call(request, event, ...args);
  };
}

/** @type {(request: http.ClientRequest, port: number) => string | undefined} */
function addressOf({ protocol, host, path }, port) {
  // The path of a request to a proxy is a whole address.
  const origin = `${protocol}//${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return URL.parse(path.startsWith('/') ? origin + path : path)?.href;
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  kit = agent.call('network.kit');
  agent.patch(/** @type {any} */ (http.Agent.prototype), 'addRequest', (addRequest) => {
    /** @this {http.Agent} */
    return function (/** @type {any} */ request, /** @type {any[]} */ ...rest) {
      const connect = () => addRequest.call(this, request, ...rest);
      const url = addressOf(request, rest[0]?.port);
      if (!url || !kit.matters(url)) return connect();
      const headers = () => Object.entries(request.getHeaders());
      const exchange = new kit.Exchange({ method: request.method, url, resourceType: 'http', headers });
      follow(request, exchange);
      // A delayed request gets its socket at once, or the app's own timeout would never start.
      let held = false;
      const asking = exchange.ask(() => {
        held = true;
        if (asking) answerInPlace(request, asking);
      });
      if (!asking) return connect();
      asking
        .then((answer) => held || (answer ? answerInPlace(request, asking) : connect()))
        .catch((error) => request.onSocket(undefined, error));
    };
  });
};
