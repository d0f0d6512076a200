// Reports and stubs the main process's requests: those of Node's fetch, and those of Electron's
// net.request, on which net.fetch and session.fetch are built.
const { Readable } = require('node:stream');
const { setImmediate } = require('node:timers/promises');
const { net } = require('electron');

/**
 * @typedef {import('../../mainagent/js/types').Agent} Agent
 * @typedef {{failure?: string, status: number, statusText: string, headers: Record<string, string>, body: string}} Answer
 * @typedef {Record<string, string | string[]>} HeaderValues
 */

/** @type {{watched: string[], stubbed: string[], bodyTypes: string[], maxBodyBytes: number}} */
let interest = { watched: [], stubbed: [], bodyTypes: [], maxBodyBytes: 0 };
/** @type {Map<number, (answer: Answer | null) => void>} */
const asked = new Map();
let lastId = 0;
/** @type {Agent['emit']} */
let emit;

/** @type {(text: string, parts: string[]) => boolean} */
const holds = (text, parts) => parts.some((part) => text.includes(part));
/** @param {string} url */
const matters = (url) => holds(url, interest.watched) || holds(url, interest.stubbed);

/** Counts a body and keeps its start. */
class Body {
  size = 0;
  /** @type {Buffer[]} */
  head = [];

  /** @param {Uint8Array} chunk */
  add(chunk) {
    if (this.size < interest.maxBodyBytes)
      this.head.push(Buffer.from(chunk.subarray(0, interest.maxBodyBytes - this.size)));
    this.size += chunk.length;
  }

  /** @param {Request | Response} message */
  async read(message) {
    for await (const chunk of message.body ?? []) this.add(chunk);
    return this;
  }

  toJSON() {
    return { size: this.size, head: Buffer.concat(this.head).toString('base64') };
  }
}

/** @param {string | null | undefined} type */
function wantsBody(type) {
  const lower = (type ?? '').toLowerCase();
  // A copy of an endless stream would keep its connection open after the app has left it.
  return lower.includes('text/event-stream')
    ? false
    : interest.bodyTypes.some((part) => lower.includes(part.toLowerCase()));
}

/** @param {Iterable<[string, string | string[]]>} entries */
function plain(entries) {
  /** @type {Record<string, string>} */
  const headers = Object.create(null);
  for (const [name, value] of entries) {
    const key = name.toLowerCase();
    headers[key] = [headers[key] ?? [], value].flat().join('\n');
  }
  return headers;
}

/** One request, which is reported once. */
class Exchange {
  started = performance.now();
  ended = false;

  /** @param {{method: string, url: string, resourceType: string, requestHeaders: Record<string, string>}} request */
  constructor(request) {
    this.request = request;
  }

  /** @returns {Promise<Answer | null> | null} What a stub says to it. */
  ask() {
    const { method, url } = this.request;
    if (!holds(url, interest.stubbed)) return null;
    return new Promise((resolve) => {
      asked.set(++lastId, resolve);
      emit('network.asked', { id: lastId, method, url });
    });
  }

  /** @param {{failure?: string, status?: number, responseHeaders?: object, requestBody?: Body, responseBody?: Body}} outcome */
  end(outcome) {
    if (this.ended || !holds(this.request.url, interest.watched)) return;
    this.ended = true;
    const durationMs = Math.round((performance.now() - this.started) * 10) / 10;
    emit('network.ended', {
      ...this.request,
      ...outcome,
      requestBody: outcome.requestBody?.size ? outcome.requestBody : undefined,
      durationMs,
    });
  }
}

/** @param {any} error */
const reason = (error) =>
  String(error?.cause?.message || error?.cause?.code || error?.message || 'request failed');

/** @type {(original: typeof fetch) => typeof fetch} */
const tapFetch = (original) =>
  function fetch(input, init) {
    const url = URL.parse(input instanceof Request ? input.url : String(input))?.href;
    return url && !within && matters(url) ? fetchTapped(original, url, input, init) : original(input, init);
  };

// An app's own fetch may lead to Node's, or to net.request. That is still one request.
let within = false;

/** @type {(original: typeof fetch, ...args: Parameters<typeof fetch>) => Promise<Response>} */
function passOn(original, input, init) {
  within = true;
  try {
    return original(input, init);
  } finally {
    within = false;
  }
}

/**
 * Taps the slot of slot.js, if the app has it, and the global unless that only leads there.
 * @param {Agent} agent
 */
function tapFetches(agent) {
  let booted;
  try {
    booted = agent.call('network.slot');
    agent.patch(/** @type {{fetch: typeof fetch}} */ (booted.slot), 'fetch', tapFetch);
  } catch {
    // The app was running before we came.
  }
  if (globalThis.fetch !== booted?.standIn) agent.patch(globalThis, 'fetch', tapFetch);
}

/** @type {(original: typeof fetch, url: string, ...args: Parameters<typeof fetch>) => Promise<Response>} */
async function fetchTapped(original, url, input, init) {
  const given = input instanceof Request ? input : undefined;
  const headers = new Headers(init?.headers ?? given?.headers);
  // A stream can be read only once, and that is for the app's request to do.
  const copy =
    init?.body && !(Symbol.asyncIterator in Object(init.body)) ? new Response(init.body) : undefined;
  const type = headers.get('content-type') ?? copy?.headers.get('content-type');
  if (type) headers.set('content-type', type);
  const sent = wantsBody(type) ? (init?.body ? copy : given?.clone()) : undefined;
  const requestBody = sent && new Body().read(sent).catch(() => undefined);

  const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
  const exchange = new Exchange({ method, url, resourceType: 'fetch', requestHeaders: plain(headers) });
  /** @param {Parameters<Exchange['end']>[0]} outcome */
  const end = async (outcome) => exchange.end({ ...outcome, requestBody: await requestBody });
  try {
    const asking = exchange.ask();
    const answer = asking && (await unlessAborted(asking, init?.signal ?? given?.signal));
    const response = answer ? stubbedResponse(answer, url, method) : await passOn(original, input, init);
    const outcome = { status: response.status, responseHeaders: plain(response.headers) };
    if (!wantsBody(response.headers.get('content-type'))) end(outcome);
    else {
      new Body().read(response.clone()).then(
        (responseBody) => end({ ...outcome, responseBody }),
        (error) => end({ failure: reason(error) }),
      );
    }
    return response;
  } catch (error) {
    end({ failure: reason(error) });
    throw error;
  }
}

/** @type {<T>(promise: Promise<T>, signal?: AbortSignal) => Promise<T>} */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    promise.then(resolve).finally(() => signal?.removeEventListener('abort', abort));
  });

/** @type {(answer: Answer, method: string) => Buffer | null} */
const bodyOf = ({ status, body }, method) =>
  method === 'HEAD' || [204, 205, 304].includes(status) ? null : Buffer.from(body, 'base64');

/** @type {(answer: Answer, url: string, method: string) => Response} */
function stubbedResponse(answer, url, method) {
  if (answer.failure) throw new TypeError('fetch failed', { cause: new Error(answer.failure) });
  return Object.defineProperty(new Response(bodyOf(answer, method), answer), 'url', { value: url });
}

/** @type {(original: typeof net.request) => typeof net.request} */
const tapRequest =
  (original) =>
  (...args) => {
    /** @type {any} */
    const request = original(...args);
    // No public method tells the address, which may have been given in six parts.
    if (!within && matters(request._urlLoaderOptions.url)) follow(request, request._urlLoaderOptions);
    return request;
  };

/**
 * Hooks one request through the Writable methods that start it. It adds no listener: whether
 * 'error' and 'redirect' have any decides what Electron does.
 * @param {any} request
 * @param {{url: string, method: string, headers: Record<string, {name: string, value: string}>}} options
 */
function follow(request, options) {
  const { _write: write, _final: final, emit: announce } = request;
  const requestBody = new Body();
  /** @type {Exchange | undefined} */
  let exchange;
  /** @type {Promise<Answer | null> | null} */
  let asking;
  let aborted = false;

  /** @type {(method: string, url: string) => Exchange} */
  const begin = (method, url) => {
    const requestHeaders = plain(Object.values(options.headers).map(({ name, value }) => [name, value]));
    return new Exchange({ method, url, resourceType: 'net', requestHeaders });
  };
  /** @type {(step: (answer: Answer | null) => void) => void} */
  function whenDecided(step) {
    if (!exchange) asking = (exchange = begin(options.method, options.url)).ask();
    if (asking) asking.then(step);
    else step(null);
  }

  request._write = (
    /** @type {Buffer} */ chunk,
    /** @type {string} */ encoding,
    /** @type {() => void} */ done,
  ) => {
    requestBody.add(chunk);
    whenDecided((answer) => (answer || aborted ? done() : write.call(request, chunk, encoding, done)));
  };
  request._final = (/** @type {() => void} */ done) =>
    whenDecided((answer) => {
      if (!answer && !aborted) return final.call(request, done);
      done();
      if (!answer || aborted) return;
      if (answer.failure) request.emit('error', new Error(answer.failure));
      else request.emit('response', stubbedMessage(answer, options.method));
    });
  request.emit = (/** @type {string} */ event, /** @type {any[]} */ ...args) => {
    if (event === 'abort') aborted = true;
    if (event === 'abort') exchange?.end({ failure: 'net::ERR_ABORTED', requestBody });
    else if (event === 'error') exchange?.end({ failure: reason(args[0]), requestBody });
    else if (event === 'response' && exchange) followResponse(args[0], exchange, requestBody);
    else if (event === 'redirect') {
      exchange?.end({ status: args[0], responseHeaders: plain(Object.entries(args[3])), requestBody });
      exchange = begin(args[1], args[2]);
    }
    return announce.call(request, event, ...args);
  };
}

/** @type {(response: any, exchange: Exchange, requestBody: Body) => void} */
function followResponse(response, exchange, requestBody) {
  const responseHeaders = plain(Object.entries(/** @type {HeaderValues} */ (response.headers)));
  const outcome = { status: response.statusCode, responseHeaders, requestBody };
  if (!wantsBody(responseHeaders['content-type'])) return exchange.end(outcome);
  const responseBody = new Body();
  const { push } = response;
  response.push = (/** @type {Uint8Array | null} */ chunk) => {
    if (chunk === null) exchange.end({ ...outcome, responseBody });
    else responseBody.add(chunk);
    return push.call(response, chunk);
  };
  // This fills the stream's buffer and takes nothing from it, so a body that the app ignores ends too.
  process.nextTick(() => response.read(0));
}

/** @type {(answer: Answer, method: string) => Readable} */
function stubbedMessage(answer, method) {
  const message = new Readable({
    read() {
      const body = bodyOf(answer, method);
      if (body?.length) this.push(body);
      this.push(null);
    },
  });
  const { status: statusCode, statusText: statusMessage, headers } = answer;
  const version = { httpVersion: '1.1', httpVersionMajor: 1, httpVersionMinor: 1 };
  return Object.assign(message, {
    statusCode,
    statusMessage,
    headers,
    rawHeaders: Object.entries(headers).flat(),
    ...version,
  });
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  emit = agent.emit;
  tapFetches(agent);
  agent.patch(net, 'request', tapRequest);
  agent.handle('network.interest', (wanted) => void (interest = wanted));
  agent.handle('network.flush', () => setImmediate());
  agent.handle('network.answer', ({ id, answer }) => {
    asked.get(id)?.(answer);
    asked.delete(id);
  });
  agent.onUnload(() => {
    interest = { ...interest, watched: [], stubbed: [] };
    for (const release of asked.values()) release(null);
  });
};
