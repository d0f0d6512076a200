// Waiting for change. The page wakes a wait when the DOM or a field changes. For what tells
// nobody, such as a property set by a script, the server ticks: timers here stand still in hidden
// windows. The server also ends the wait.

const CHANGE_EVENTS =
  'input change focusin focusout toggle transitionend animationend hashchange popstate load DOMContentLoaded'.split(
    ' ',
  );
const EVERY_MUTATION = { subtree: true, childList: true, attributes: true, characterData: true };

/** @type {Map<number, {check: (cause: 'change' | 'tick' | 'last') => void, drop: () => void}>} */
const watches = new Map();

/**
 * Calls `wake` after each change until `signal` aborts.
 * @param {() => void} wake
 * @param {AbortSignal} signal
 */
function onChange(wake, signal) {
  const observer = new MutationObserver((records) => {
    if (records.some((record) => record.attributeName !== 'data-sw-ref')) wake();
  });
  for (const root of [document, ...shadowRoots()]) observer.observe(root, EVERY_MUTATION);
  // The app's own listeners have yet to run when ours do.
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = wake;
  const later = () => port2.postMessage(null);
  for (const type of CHANGE_EVENTS) addEventListener(type, later, { capture: true, signal });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    port1.close();
  });
}

/**
 * FNV-1a, so that the server need not send back a whole outcome to say that it has seen it.
 * @param {string} text
 */
function markOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0 || 1;
}

/**
 * Answers as soon as a query's outcome is not the one that the server has seen, or at the last
 * tick. The outcome's mark comes first, on a line of its own.
 * @param {Query} query
 * @returns {Promise<string>}
 */
function watch(query) {
  const id = query.watch ?? 0;
  const ended = new AbortController();
  // A costly check on a restless page must leave the app most of its time. Ticks rest by
  // themselves, so that they never delay the answer to a change.
  const restUntil = { change: 0, tick: 0, last: 0 };
  let busy = false;
  /** @type {Promise<string>} */
  const outcome = new Promise((resolve, reject) => {
    /** @param {keyof restUntil} cause */
    const check = async (cause) => {
      const last = cause === 'last';
      const started = performance.now();
      if (ended.signal.aborted || (!last && (busy || started < restUntil[cause]))) return;
      busy = true;
      try {
        const pending = look(query);
        const cost = performance.now() - started;
        restUntil[cause] = cost > 1 ? started + cost * 5 : 0;
        const text = typeof pending === 'string' ? pending : await pending;
        const mark = markOf(text);
        if (!last && mark === query.seen) return;
        resolve(`${mark}\n${text}`);
      } catch (error) {
        reject(error);
      } finally {
        busy = false;
      }
      ended.abort();
    };
    void check(query.seen ? 'tick' : 'last');
    if (ended.signal.aborted || !query.seen) return;
    watches.set(id, { check, drop: () => (resolve(''), ended.abort()) });
    onChange(() => void check('change'), ended.signal);
    // Only for a server that died while it waited.
    const timer = setTimeout(() => ended.abort(), (query.ms ?? 0) + 5000);
    ended.signal.addEventListener('abort', () => {
      clearTimeout(timer);
      watches.delete(id);
    });
  });
  return outcome;
}

/** @param {{watch: number, last?: boolean, drop?: boolean}} tick */
api.tick = ({ watch: id, last, drop }) => {
  if (drop) watches.get(id)?.drop();
  else watches.get(id)?.check(last ? 'last' : 'tick');
};

/** @type {{id: number, changed: number} | null} */
let settling = null;

/**
 * Milliseconds since the last change, counted from the first call with this id.
 * @param {number} id
 */
api.quietTime = (id) => {
  if (settling?.id !== id) {
    const current = (settling = { id, changed: performance.now() });
    onChange(() => (current.changed = performance.now()), AbortSignal.timeout(2000));
  }
  // What fades or slides in has not arrived yet.
  const moving = document
    .getAnimations()
    .some((each) => each.playState === 'running' && Number(each.effect?.getComputedTiming().endTime) < 1000);
  return moving ? Math.min(60, performance.now() - settling.changed) : performance.now() - settling.changed;
};
