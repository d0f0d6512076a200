// Each console line and uncaught error crosses two processes, so a loop that makes 100,000 stalls the whole
// app for seconds, and only the last are kept anyway. While a page goes on without a pause, this holds them
// back, and logs the newest at the end. At all other times `console` has its own methods, so lines keep their location.
{
  const WATCH_AT = 100;
  const LINES_AT = 2000;
  const UNCAUGHT_AT = 200;
  const UNCAUGHT = ['error', 'unhandledrejection'];

  const { MessageChannel: Channel, console: original } = globalThis;
  const { create, getOwnPropertyDescriptors, getPrototypeOf } = Object;
  const own = /** @type {Record<string, (...args: unknown[]) => void>} */ (/** @type {unknown} */ (original));
  const natives = { log: own.log, info: own.info, debug: own.debug, warn: own.warn, error: own.error };

  /** @typedef {{order: number, print: Function, args: unknown[]}} Line */
  /** @type {(size: number) => {size: number, total: number, kept: Line[]}} */
  const ring = (size) => ({ size, total: 0, kept: [] });
  // Errors are kept apart, so that chatter does not push them out.
  const newBurst = () => ({
    uses: 0,
    uncaught: 0,
    errors: ring(50),
    others: ring(900),
    undo: /** @type {(() => unknown)[]} */ ([]),
  });
  let burst = newBurst();
  /** @type {MessageChannel | undefined} */
  let channel;

  /**
   * An object may change before it is logged, and a line shows its first level.
   * @param {unknown} value
   */
  function frozen(value) {
    if (typeof value !== 'object' || value === null) return value;
    try {
      if (Array.isArray(value)) return value.slice(0, 101);
      const showsFields = Object.prototype.toString.call(value) === '[object Object]';
      return showsFields ? create(getPrototypeOf(value), getOwnPropertyDescriptors(value)) : value;
    } catch {
      return value; // A revoked proxy.
    }
  }

  /** @type {(print: Function, args: unknown[]) => void} */
  function keep(print, args) {
    const { errors, others } = burst;
    const [into, order] = [print === natives.error ? errors : others, errors.total + others.total];
    into.kept[into.total++ % into.size] = { order, print, args: args.map(frozen) };
  }

  function holdLines() {
    const held = burst;
    // What the app has put in place of a method must see every line.
    for (const [name, native] of Object.entries(natives).filter(([key, method]) => own[key] === method)) {
      /** @param {unknown[]} args */
      const standIn = (...args) => (burst === held ? keep(native, args) : native(...args));
      if (Reflect.set(own, name, standIn))
        burst.undo.push(() => own[name] === standIn && (own[name] = native));
    }
  }

  /** @param {Event & Partial<ErrorEvent & PromiseRejectionEvent>} event */
  function holdUncaught(event) {
    if (!event.isTrusted || event.defaultPrevented) return;
    event.preventDefault();
    const thrown =
      event.type === 'error'
        ? ['Uncaught', event.error ?? event.message]
        : ['Uncaught (in promise)', event.reason];
    keep(natives.error, thrown);
  }

  function countUncaught() {
    if (++burst.uncaught === WATCH_AT) awaitPause();
    if (burst.uncaught !== UNCAUGHT_AT) return;
    // Added now, it comes after the app's own listeners.
    for (const type of UNCAUGHT) {
      addEventListener(type, holdUncaught);
      burst.undo.push(() => removeEventListener(type, holdUncaught));
    }
  }

  function endBurst() {
    const { errors, others, undo } = burst;
    burst = newBurst();
    for (const restore of undo) restore();
    const kept = [...errors.kept, ...others.kept].toSorted((a, b) => a.order - b.order);
    const [lost, lostErrors] = [errors.total + others.total - kept.length, errors.total - errors.kept.length];
    if (lost > 0) natives.warn(`[stagewright] Lines left out of a flood: ${lost} (${lostErrors} errors)`);
    for (const { print, args } of kept) print(...args);
  }

  // Unlike a timer, a message is neither throttled nor stopped by a fake clock.
  function awaitPause() {
    channel ??= new Channel();
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- this also starts the port
    channel.port1.onmessage = endBurst;
    channel.port2.postMessage(0);
  }

  for (const type of UNCAUGHT) addEventListener(type, countUncaught);
  Object.defineProperty(globalThis, 'console', {
    configurable: true,
    get() {
      if (++burst.uses === WATCH_AT) awaitPause();
      if (burst.uses === LINES_AT) holdLines();
      return original;
    },
    set(value) {
      Object.defineProperty(globalThis, 'console', { value, writable: true });
    },
  });
}
