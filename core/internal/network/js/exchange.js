// What the taps on the main process's clients share: what the server wants, and the way to ask and tell it.
const { setImmediate } = require('node:timers/promises');

/**
 * @typedef {{failure?: string, status: number, statusText: string, headers: Record<string, string>, body: string}} Answer
 * @typedef {Iterable<[string, unknown]>} HeaderList
 * @typedef {{failure?: string, status?: number, headers?: HeaderList, body?: Body}} Outcome
 * @typedef {Exchange} Reported
 * @typedef {typeof kit} Kit
 */

/** @type {{watched: string[], stubbed: string[], bodyTypes: string[], maxBodyBytes: number}} */
let interest = { watched: [], stubbed: [], bodyTypes: [], maxBodyBytes: 0 };
/** @type {Map<number, {resolve(answer: Answer | null): void, onHeld?(): void}>} */
const asked = new Map();
let lastId = 0;
let nested = false;
/** @type {import('../../mainagent/js/types').Agent['emit']} */
let emit;

/** @type {(text: string, parts: string[]) => boolean} */
const holds = (text, parts) => parts.some((part) => text.includes(part));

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

/** @param {unknown} type */
function wantsBody(type) {
  const lower = String(type ?? '').toLowerCase();
  // A copy of an endless stream would keep its connection open after the app has left it.
  return lower.includes('text/event-stream')
    ? false
    : interest.bodyTypes.some((part) => lower.includes(part.toLowerCase()));
}

/** @param {HeaderList} entries */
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
  sent = new Body();

  /** @param {{method: string, url: string, resourceType: string, headers: () => HeaderList}} request */
  constructor(request) {
    this.request = request;
  }

  /**
   * @param {() => void} [onHeld] Hears that a stub will answer after its delay.
   * @returns {Promise<Answer | null> | null} What a stub says to it.
   */
  ask(onHeld) {
    const { method, url } = this.request;
    if (!holds(url, interest.stubbed)) return null;
    return new Promise((resolve) => {
      asked.set(++lastId, { resolve, onHeld });
      emit('network.asked', { id: lastId, method, url });
    });
  }

  /** @param {Outcome} outcome */
  end({ failure, status, headers, body }) {
    if (this.ended || !holds(this.request.url, interest.watched)) return;
    this.ended = true;
    emit('network.ended', {
      ...this.request,
      failure,
      status,
      requestHeaders: plain(this.request.headers()),
      responseHeaders: headers && plain(headers),
      requestBody: this.sent.size ? this.sent : undefined,
      responseBody: body,
      durationMs: Math.round((performance.now() - this.started) * 10) / 10,
    });
  }

  /** @param {any} error */
  fail(error) {
    const cause = error?.cause;
    this.end({
      failure: String(cause?.message || cause?.code || error?.message || error?.code || 'request failed'),
    });
  }

  /**
   * Ends with a response that is a stream, from which it takes nothing. Returns whether it waits for the body.
   * @param {any} response
   * @param {() => import('node:stream').Transform} [decoder] For a body that comes compressed.
   */
  follow(response, decoder) {
    const outcome = { status: response.statusCode, headers: Object.entries(response.headers) };
    if (!wantsBody(response.headers['content-type'])) return void this.end(outcome);
    const body = new Body();
    /** @type {{write(chunk: Uint8Array): unknown, end(): unknown}} */
    const direct = { write: (chunk) => body.add(chunk), end: () => this.end({ ...outcome, body }) };
    const decoding = decoder?.().on('data', direct.write).on('end', direct.end);
    const sink = decoding?.on('error', () => this.end(outcome)) ?? direct;
    const { push } = response;
    response.push = (/** @type {Uint8Array | null} */ chunk) => {
      if (chunk === null) sink.end();
      else sink.write(chunk);
      return push.call(response, chunk);
    };
    return true;
  }
}

const kit = {
  Body,
  Exchange,
  wantsBody,
  /** An app's own fetch may lead to Node's, or to another client. That is still one request. */
  isNested: () => nested,
  /** @type {<T>(send: () => T) => T} */
  passOn(send) {
    nested = true;
    try {
      return send();
    } finally {
      nested = false;
    }
  },
  /** @param {string} url */
  matters: (url) => !nested && (holds(url, interest.watched) || holds(url, interest.stubbed)),
  /** @type {(answer: Answer, method: string) => Buffer<ArrayBuffer> | null} */
  bodyOf: ({ status, body }, method) =>
    method === 'HEAD' || [204, 205, 304].includes(status) ? null : Buffer.from(body, 'base64'),
};

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  emit = agent.emit;
  agent.handle('network.kit', () => kit);
  agent.handle('network.interest', (wanted) => {
    interest = wanted;
    agent.call('network.tapFetch');
  });
  agent.handle('network.flush', () => setImmediate());
  agent.handle('network.held', ({ id }) => asked.get(id)?.onHeld?.());
  agent.handle('network.answer', ({ id, answer }) => {
    asked.get(id)?.resolve(answer);
    asked.delete(id);
  });
  agent.onUnload(() => {
    interest = { ...interest, watched: [], stubbed: [] };
    for (const { resolve } of asked.values()) resolve(null);
  });
};
