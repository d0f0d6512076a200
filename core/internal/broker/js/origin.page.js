// Reads a document's localStorage. A sandboxed or data: document has none.
exports.read = () => {
  try {
    const storage = localStorage;
    const names = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '').sort();
    return {
      origin: location.origin,
      localStorage: names.map((name) => ({ name, value: storage.getItem(name) })),
    };
  } catch {
    return null;
  }
};
