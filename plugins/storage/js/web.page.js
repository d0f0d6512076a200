// localStorage and sessionStorage. Keys come from key(), as Object.keys leaves out one named "length".

/** @typedef {{scope: 'local' | 'session', keys: string[], value: string}} Request */

/** @type {(work: (storage: Storage, request: Request) => object | void) => (request: Request) => object} */
const inArea = (work) => (request) => ({
  scope: request.scope,
  origin: location.origin,
  ...work(request.scope === 'local' ? localStorage : sessionStorage, request),
});

exports.get = inArea((storage, { keys }) => ({
  items: keys.map((key) => ({ key, value: storage.getItem(key) })),
}));
exports.set = inArea((storage, { keys, value }) => storage.setItem(keys[0], value));
exports.remove = inArea((storage, { keys }) => storage.removeItem(keys[0]));
exports.keys = inArea((storage) => ({
  keys: Array.from({ length: storage.length }, (_, i) => storage.key(i)).sort(),
}));
exports.clear = inArea((storage) => storage.clear());
