// Each console line crosses two processes, so a loop that logs 100,000 stalls the whole app for seconds,
// and only the last are kept anyway. When one task goes on logging, this holds back its lines, and
// logs the newest at its end. At all other times `console` has its own methods, so lines keep their location.
{
  const WATCH_AT = 100;
  const FLOOD_AT = 2000;
  const KEPT = 900;

  const { MessageChannel: Channel, console: original } = globalThis;
  const own = /** @type {Record<string, (...args: unknown[]) => void>} */ (/** @type {unknown} */ (original));
  const natives = { log: own.log, info: own.info, debug: own.debug, warn: own.warn, error: own.error };
  let uses = 0;
  /** @type {(() => void) | undefined} */
  let release;
  /** @type {MessageChannel | undefined} */
  let channel;

  function hold() {
    /** @type {[Function, unknown[]][]} */
    const held = [];
    let total = 0;
    /** @type {(() => void)[]} */
    const undo = [];
    // What the app has put in place of a method must see every line.
    for (const [name, native] of Object.entries(natives).filter(([key, method]) => own[key] === method)) {
      /** @param {unknown[]} args */
      const standIn = (...args) => {
        // An error is an effect, and an object could change before it is shown.
        const plain = name !== 'error' && args.every((arg) => Object(arg) !== arg);
        if (plain && release === end) return void (held[total++ % KEPT] = [native, args]);
        release?.();
        native(...args);
      };
      if (Reflect.set(own, name, standIn)) undo.push(() => own[name] === standIn && (own[name] = native));
    }
    function end() {
      release = undefined;
      uses = WATCH_AT;
      for (const restore of undo) restore();
      if (total > KEPT) natives.warn(`[stagewright] Lines left out of a flood: ${total - KEPT}`);
      for (let i = Math.max(0, total - KEPT); i < total; i++) held[i % KEPT][0](...held[i % KEPT][1]);
    }
    release = end;
  }

  // Unlike a timer, a message is neither throttled nor stopped by a fake clock.
  function awaitTaskEnd() {
    channel ??= new Channel();
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- this also starts the port
    channel.port1.onmessage = () => {
      release?.();
      uses = 0;
    };
    channel.port2.postMessage(0);
  }

  Object.defineProperty(globalThis, 'console', {
    configurable: true,
    get() {
      if (++uses === WATCH_AT) awaitTaskEnd();
      if (uses === FLOOD_AT) hold();
      return original;
    },
    set(value) {
      Object.defineProperty(globalThis, 'console', { value, writable: true });
    },
  });
}
