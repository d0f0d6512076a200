// IndexedDB. No database or store is ever created.

/**
 * @typedef {{lower?: IDBValidKey, upper?: IDBValidKey, lowerOpen: boolean, upperOpen: boolean}} Bounds
 * @typedef {{database: string, store: string, index?: string, range?: Bounds, limit?: number,
 *   key?: IDBValidKey, value?: unknown, mask?: string, room: number}} Request
 */

const DEFAULT_LIMIT = 1000;
const MAX_LIMIT = 2 ** 32 - 2;
// An open waits behind an upgrade, which waits for as long as one of the app's connections stays open.
const OPEN_MS = 4000;
// Opening costs as much as a read, so a connection is kept this long, or until the app upgrades or deletes.
const KEEP_MS = 30_000;
// A value that refers to the same objects again and again can unfold without end.
const MAX_NODES = 1_000_000;
const MAX_DEPTH = 100;

/** @type {(what: string, known: Iterable<string | undefined>) => Error} */
const missing = (what, known) =>
  Object.assign(
    new Error(`${location.origin} has no ${what}. There are: ${[...known].join(', ') || 'none'}.`),
    {
      code: 'NOT_FOUND',
    },
  );

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  });

/** @type {any} It outlasts the module, which is evaluated for each call. */
const world = globalThis;
/** @type {Map<string, IDBDatabase>} */
const connections = (world.storagePluginConnections ??= new Map());

/** Closes a connection once its transactions have ended. @param {IDBDatabase} database */
function release(database) {
  if (connections.get(database.name) === database) connections.delete(database.name);
  database.close();
}

/** @param {IDBDatabase} database */
function keep(database) {
  const earlier = connections.get(database.name);
  if (earlier) release(earlier);
  connections.set(database.name, database);
  database.onversionchange = database.onclose = () => release(database);
  setTimeout(release, KEEP_MS, database);
}

/** @type {(name: string) => Promise<IDBDatabase>} */
async function connect(name) {
  const opening = indexedDB.open(name);
  let absent = false;
  opening.addEventListener('upgradeneeded', () => {
    absent = true;
    opening.transaction?.abort();
  });
  opening.addEventListener('success', () => keep(opening.result));
  const late = new Promise((_, reject) => {
    const message = `${name} is waiting for an upgrade that one of the app's own connections blocks`;
    AbortSignal.timeout(OPEN_MS).addEventListener('abort', () => reject(new Error(message)));
  });
  try {
    return await Promise.race([settled(opening), late]);
  } catch (error) {
    if (!absent) throw error;
    throw missing(
      `database ${name}`,
      (await indexedDB.databases()).map((database) => database.name),
    );
  }
}

/**
 * The browser may have closed a kept connection and not yet said so, as when the app clears its
 * storage. Work that fails has changed nothing, so a new connection has the last word.
 * @type {(name: string, work: (database: IDBDatabase) => Promise<object>) => Promise<object>}
 */
async function inDatabase(name, work) {
  const afresh = async () => work(await connect(name));
  const kept = connections.get(name);
  return { origin: location.origin, ...(await (kept ? work(kept).catch(afresh) : afresh())) };
}

/**
 * A write answers once the transaction has committed. A read has nothing to commit.
 * @type {(mode: IDBTransactionMode, work: (store: IDBObjectStore, request: Request) => Promise<object>) => (request: Request) => Promise<object>}
 */
const inStore = (mode, work) => (request) =>
  inDatabase(request.database, async (database) => {
    const stores = database.objectStoreNames;
    if (!stores.contains(request.store)) throw missing(`store ${request.store} in ${database.name}`, stores);
    const transaction = database.transaction(request.store, mode);
    const committed = new Promise((resolve, reject) => {
      transaction.addEventListener('complete', resolve);
      transaction.addEventListener('abort', () =>
        reject(transaction.error ?? new Error('the transaction was aborted')),
      );
    });
    const working = work(transaction.objectStore(request.store), request);
    if (mode === 'readonly') return Promise.race([working, committed.then(() => working)]);
    // Each write is one request, which has been made: this spares the round trip after its answer.
    transaction.commit();
    const [result] = await Promise.all([working, committed]);
    return result;
  });

/** @type {(store: IDBObjectStore, request: Request) => IDBObjectStore | IDBIndex} */
const sourceOf = (store, { index }) => (index === undefined ? store : store.index(index));

/** @param {Request} request */
function rangeOf({ range }) {
  const { lower, upper, lowerOpen, upperOpen } = range ?? {};
  if (lower === undefined) return upper === undefined ? undefined : IDBKeyRange.upperBound(upper, upperOpen);
  if (upper === undefined) return IDBKeyRange.lowerBound(lower, lowerOpen);
  return IDBKeyRange.bound(lower, upper, lowerOpen, upperOpen);
}

/** @param {Request} request */
const limitOf = ({ limit = DEFAULT_LIMIT }) => Math.min(limit, MAX_LIMIT);

/**
 * Turns what structured cloning keeps into JSON. Only an object inside itself is circular: one
 * that is merely referred to twice is written twice.
 * @param {unknown} stored
 */
function plain(stored) {
  const ancestors = new Set();
  let nodes = 0;

  /** @type {(value: any) => unknown} */
  function convert(value) {
    if (value === undefined || value === null) return null;
    if (typeof value === 'bigint') return { __type: 'BigInt', value: String(value) };
    if (typeof value === 'number' && !Number.isFinite(value))
      return { __type: 'Number', value: String(value) };
    if (typeof value !== 'object') return value;
    if (ancestors.has(value)) return { __type: 'Circular' };
    if (++nodes > MAX_NODES || ancestors.size >= MAX_DEPTH) return { __type: 'Truncated' };
    ancestors.add(value);
    const converted = convertObject(value, Object.getPrototypeOf(value).constructor.name);
    ancestors.delete(value);
    return converted;
  }

  /** @type {(value: any, type: string) => unknown} */
  function convertObject(value, type) {
    if (type === 'Object')
      return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, convert(member)]));
    if (type === 'Array') return Array.from(value, convert);
    if (type === 'Date') return value.toJSON();
    if (type === 'Map') return { __type: type, entries: Array.from(value, convert) };
    if (type === 'Set') return { __type: type, values: Array.from(value, convert) };
    if (value instanceof Blob) return { __type: type, byteLength: value.size };
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value))
      return { __type: type, byteLength: value.byteLength };
    if (value instanceof RegExp || value instanceof Error) return { __type: type, value: String(value) };
    return value.valueOf() === value ? { __type: type } : convert(value.valueOf());
  }

  return convert(stored);
}

/** @param {{database?: string}} request */
exports.schema = async ({ database }) => {
  if (database === undefined) {
    const databases = (await indexedDB.databases()).sort((a, b) =>
      String(a.name) < String(b.name) ? -1 : 1,
    );
    return { origin: location.origin, databases };
  }
  // Only a new connection shows that the database still exists.
  const opened = await connect(database);
  const stores = Array.from(opened.objectStoreNames, (name) => {
    const { keyPath, autoIncrement, indexNames } = opened.transaction(name).objectStore(name);
    return { name, keyPath, autoIncrement, indexes: [...indexNames] };
  });
  return { origin: location.origin, database, stores };
};

exports.get = inStore('readonly', async (store, request) => {
  const single = request.key !== undefined;
  const limit = single ? 1 : limitOf(request);
  const opening = sourceOf(store, request).openCursor(single ? request.key : rangeOf(request));
  const records = [];
  let { room } = request;
  let cursor = await settled(opening);
  // A cursor, unlike getAll, reads no more of a large store than fits into the reply.
  while (cursor && records.length < limit) {
    const record = { key: plain(cursor.primaryKey), value: request.mask ?? plain(cursor.value) };
    if (single) return { record };
    if ((room -= JSON.stringify(record).length + 1) < 0 && records.length > 0) break;
    records.push(record);
    cursor.continue();
    cursor = await new Promise((resolve) =>
      opening.addEventListener('success', () => resolve(opening.result), { once: true }),
    );
  }
  return single ? { record: null } : { records, truncated: cursor !== null };
});

exports.keys = inStore('readonly', async (store, request) => {
  const limit = limitOf(request);
  const found = await settled(sourceOf(store, request).getAllKeys(rangeOf(request), limit + 1));
  const keys = found.slice(0, limit).map((key) => plain(key));
  return { count: keys.length, keys, truncated: found.length > limit };
});

exports.count = inStore('readonly', async (store, request) => ({
  count: await settled(sourceOf(store, request).count(rangeOf(request))),
}));

exports.put = inStore('readwrite', async (store, { value, key }) => ({
  key: plain(await settled(store.put(value, store.keyPath === null ? key : undefined))),
}));

exports.remove = inStore('readwrite', async (store, { key }) => {
  await settled(store.delete(/** @type {IDBValidKey} */ (key)));
  return { deleted: key };
});

exports.clear = inStore('readwrite', async (store) => {
  await settled(store.clear());
  return { cleared: true };
});
