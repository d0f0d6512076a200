// Reports and stubs the requests of Node's fetch.

/** @type {import('./exchange').Kit} */
let kit;

/** @type {(original: typeof fetch) => typeof fetch} */
const tap = (original) =>
  function fetch(input, init) {
    const url = URL.parse(input instanceof Request ? input.url : String(input))?.href;
    return url && kit.matters(url) ? tapped(original, url, input, init) : original(input, init);
  };

/** @type {(original: typeof fetch, url: string, ...args: Parameters<typeof fetch>) => Promise<Response>} */
async function tapped(original, url, input, init) {
  const given = input instanceof Request ? input : undefined;
  const headers = new Headers(init?.headers ?? given?.headers);
  // A stream can be read only once, and that is for the app's request to do.
  const copy =
    init?.body && !(Symbol.asyncIterator in Object(init.body)) ? new Response(init.body) : undefined;
  const type = headers.get('content-type') ?? copy?.headers.get('content-type');
  if (type) headers.set('content-type', type);

  const method = (init?.method ?? given?.method ?? 'GET').toUpperCase();
  const exchange = new kit.Exchange({ method, url, resourceType: 'fetch', headers: () => headers });
  const sent = kit.wantsBody(type) ? (init?.body ? copy : given?.clone()) : undefined;
  const copied = Promise.resolve(sent && exchange.sent.read(sent)).catch(() => {});
  /** @param {unknown} error */
  const fail = (error) => copied.then(() => exchange.fail(error));
  try {
    const asking = exchange.ask();
    const answer = asking && (await unlessAborted(asking, init?.signal ?? given?.signal));
    const response = answer ? stubbed(answer, url, method) : await kit.passOn(() => original(input, init));
    const wanted = kit.wantsBody(response.headers.get('content-type'));
    Promise.all([wanted ? new kit.Body().read(response.clone()) : undefined, copied]).then(
      ([body]) => exchange.end({ status: response.status, headers: response.headers, body }),
      fail,
    );
    return response;
  } catch (error) {
    fail(error);
    throw error;
  }
}

/** @type {<T>(promise: Promise<T>, signal?: AbortSignal | null) => Promise<T>} */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    promise.then(resolve).finally(() => signal?.removeEventListener('abort', abort));
  });

/** @type {(answer: import('./exchange').Answer, url: string, method: string) => Response} */
function stubbed(answer, url, method) {
  if (answer.failure) throw new TypeError('fetch failed', { cause: new Error(answer.failure) });
  return Object.defineProperty(new Response(kit.bodyOf(answer, method), answer), 'url', { value: url });
}

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  kit = agent.call('network.kit');
  /** @type {unknown} The global fetch, when it was last known to lead to the tap. */
  let known;
  try {
    const booted = agent.call('network.slot');
    agent.patch(/** @type {{fetch: typeof fetch}} */ (booted.slot), 'fetch', tap);
    known = booted.standIn;
  } catch {
    // The app was running before we came, and has no slot.js.
  }
  agent.handle('network.tapFetch', () => {
    if (globalThis.fetch !== known) agent.patch(globalThis, 'fetch', tap);
    known = globalThis.fetch;
  });
};
