// Waiting for a DOM event.

/** By the server's id. @type {Map<number, {answer: (fired: boolean) => void, stop: AbortController}>} */
const ears = new Map();

/**
 * Answers true at the event that api.listen is about to be told of, or false at api.stopListening.
 * @param {number} id
 */
api.heard = async (id) => new Promise((answer) => ears.set(id, { answer, stop: new AbortController() }));

/**
 * @param {Element | null} element
 * @param {{id: number, type: string}} wanted
 */
api.listen = (element, { id, type }) => {
  const signal = ears.get(id)?.stop.signal;
  if (!signal) return;
  for (const target of element ? [element] : [document, window]) {
    target.addEventListener(type, () => endListening(id, true), { signal });
  }
};

/** @param {number} id */
api.stopListening = (id) => endListening(id, false);

/**
 * @param {number} id
 * @param {boolean} fired
 */
function endListening(id, fired) {
  const ear = ears.get(id);
  ears.delete(id);
  ear?.stop.abort();
  ear?.answer(fired);
}
