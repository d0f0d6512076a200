// Writes what IPC can carry as JSON. Go puts this before capture.js and invoke.js.

/**
 * Throws a RangeError as soon as the text would be longer than `room`, and a TypeError on a cycle.
 * @param {unknown} message
 * @param {number} room
 * @param {string[]} [redact] Keys whose values are hidden.
 */
exports.toJSON = (message, room, redact = []) => {
  const ancestors = new Set();

  /** @param {number} characters */
  function spend(characters) {
    if ((room -= characters) < 0) throw new RangeError('too large');
  }

  /** @type {(entry: any[]) => [string, unknown]} */
  function member([key, value]) {
    const name = String(key);
    spend(name.length);
    return [name, convert(redact.includes(name) ? '[redacted]' : value)];
  }

  /** @type {(value: any) => unknown} */
  function convert(value) {
    spend(typeof value === 'string' ? value.length + 2 : 2);
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'object' || value === null || value instanceof Date) return value;
    // A replacer would see a Buffer only after its toJSON had made a list of every byte.
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer)
      return { __type: value.constructor.name, byteLength: value.byteLength };
    if (value instanceof Error || value instanceof RegExp)
      return { __type: value.constructor.name, value: convert(String(value)) };
    if (ancestors.has(value)) throw new TypeError('it contains itself');
    ancestors.add(value);
    const converted =
      Array.isArray(value) || value instanceof Set
        ? Array.from(value, convert)
        : Object.fromEntries(Array.from(value instanceof Map ? value : Object.entries(value), member));
    ancestors.delete(value);
    return converted;
  }

  return JSON.stringify(convert(message)) ?? 'null';
};
