// A fake clock for one document. Its exports are `install`, `move` and `parse`.
//
// Timers are scheduled on `ticks`, which performance.now() reads and which never run backwards.
// The date is `ticks + offset`, so setting it fires nothing. Due times and held ticks are whole
// numbers, so that two steps of 500 ms reach a timer of 1000 ms exactly.

/**
 * The clock of the whole app: it read `time` at the real time `at`, and has run on since if `ticking`.
 * `turn` counts the changes, so that a document born during one does not apply it twice.
 * @typedef {{turn: number, time: number, at: number, ticking: boolean}} Setting
 * @typedef {{id: number, kind: string, due: number, every?: number, depth: number, run: () => void}} Timer
 * @typedef {import("../../../../plugin-sdk/js/hook").Hook} Hook
 */

const FRAME_MS = 16;
const MAX_DELAY = 2 ** 31 - 1;
const MAX_FIRINGS = 250_000;

const real = {
  date: Date.now,
  ticks: performance.now.bind(performance),
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
  report: reportError.bind(window),
  MessageChannel,
  Promise,
};

/** @type {{[id: number]: Timer}} */
const timers = Object.create(null);
/** The same timers, the next to fire last. @type {Timer[]} */
const queue = [];
// Far above the browser's own ids: the app may still clear a timer from before the clock.
let lastId = 2 ** 30 + Math.floor(Math.random() * 2 ** 29);
let turn = 0;
let offset = 0;
let base = Math.ceil(real.ticks());
/** The real ticks at which the clock read `base`, or undefined while it is held. @type {number | undefined} */
let since;
/** How many timers deep the running one was set. */
let depth = 0;
let alarm = { id: 0, due: Infinity };
let moving = real.Promise.resolve(false);
let removed = false;
/** @type {(() => void)[]} */
const afterLastTimer = [];

const ticks = () => (since === undefined ? base : base + real.ticks() - since);
const now = () => (removed ? real.date() : Math.floor(ticks() + offset));

function hold() {
  base = Math.ceil(ticks());
  since = undefined;
  real.clearTimeout(alarm.id);
  alarm = { id: 0, due: Infinity };
}

/** @param {Setting} setting */
function adopt({ time, at, ticking }) {
  hold();
  offset = time - base + (ticking ? Math.max(0, real.date() - at) : 0);
  if (ticking) since = real.ticks();
  wakeFor(earliest());
}

/** @returns {Timer | undefined} */
const earliest = () => queue[queue.length - 1];

/** Where a timer is in the queue, or belongs. Of two that are due together the older fires first. @param {Timer} timer */
function placeOf({ due, id }) {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((queue[middle].due - due || queue[middle].id - id) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Timer} timer */
const enqueue = (timer) => queue.splice(placeOf(timer), 0, timer);
/** @param {Timer} timer */
const dequeue = (timer) => queue.splice(placeOf(timer), 1);

/**
 * Keeps one real timer for the next fake one, while the clock ticks.
 * @param {Timer | undefined} timer
 */
function wakeFor(timer) {
  if (!timer || since === undefined || timer.due >= alarm.due) return;
  real.clearTimeout(alarm.id);
  const wake = () => {
    alarm = { id: 0, due: Infinity };
    const next = earliest();
    if (next && next.due <= ticks()) fire(next);
    depth = 0;
    // A real timer set from within another is clamped to 4 ms, which would starve a busy page.
    void nextTask().then(() => wakeFor(earliest()));
  };
  alarm = { id: real.setTimeout(wake, Math.min(MAX_DELAY, Math.ceil(timer.due - ticks()))), due: timer.due };
}

/** Lets promise chains run, as they do between real timers. Messages are not throttled in hidden windows. */
const nextTask = (() => {
  const { port1, port2 } = new real.MessageChannel();
  /** @type {(() => void)[]} */
  const waiting = [];
  port1.addEventListener('message', () => waiting.shift()?.());
  port1.start();
  return () =>
    new real.Promise((resolve) => {
      waiting.push(() => resolve(undefined));
      port2.postMessage(0);
    });
})();

/**
 * @param {string} kind which function clears it
 * @param {number} delay
 * @param {() => void} run
 * @param {boolean} [repeats]
 */
function schedule(kind, delay, run, repeats) {
  // As in a browser, deep timers take 4 ms at least: a loop of zero delays must let time pass.
  const wait = Math.max(delay | 0, depth > 5 ? 4 : 0, repeats ? 1 : 0);
  const every = repeats ? wait : undefined;
  const timer = { id: ++lastId, kind, due: Math.ceil(ticks()) + wait, every, depth: depth + 1, run };
  timers[timer.id] = timer;
  enqueue(timer);
  wakeFor(timer);
  return timer.id;
}

/** @param {number} id */
function forget(id) {
  if (timers[id]) dequeue(timers[id]);
  delete timers[id];
  if (removed && !earliest()) for (const undo of afterLastTimer.splice(0)) undo();
}

/** @param {Timer} timer */
function fire(timer) {
  if (timer.every === undefined) forget(timer.id);
  else {
    dequeue(timer);
    timer.due =
      timer.due + timer.every > ticks() ? timer.due + timer.every : Math.ceil(ticks()) + timer.every;
    enqueue(timer);
  }
  depth = timer.depth;
  try {
    timer.run();
  } catch (error) {
    real.report(error);
  }
}

/**
 * Goes to `end` at once, like a machine that wakes from sleep: each timer that is due fires once.
 * @param {number} end
 */
async function jump(end) {
  base = end;
  for (const timer of queue.filter(({ due }) => due <= end).toReversed()) {
    if (!timers[timer.id]) continue;
    fire(timer);
    await nextTask();
    depth = 0;
  }
}

/**
 * Goes to `end` timer by timer. Returns false if there were too many, and the rest was jumped.
 * @param {number} end
 */
async function step(end) {
  for (let fired = 0, timer = earliest(); timer && timer.due <= end; fired++, timer = earliest()) {
    if (fired === MAX_FIRINGS) return jump(end).then(() => false);
    base = Math.max(base, timer.due);
    fire(timer);
    await nextTask();
    depth = 0;
  }
  base = end;
  return true;
}

/**
 * Brings this document to `setting`: at once ("set"), or through `by` ms of timers ("jump", "step").
 * Resolves to true if stepping was cut short.
 * @param {Setting & {how: "set" | "jump" | "step", by?: number}} change
 */
exports.move = ({ how, by, ...setting }) => {
  moving = moving.then(async () => {
    if (setting.turn <= turn || removed) return false;
    turn = setting.turn;
    hold();
    const end = base + (by ?? Math.max(0, setting.time - now()));
    if (how === 'jump') await jump(end);
    const whole = how !== 'step' || (await step(end));
    adopt(removed ? realTime() : setting);
    return !whole;
  });
  return moving;
};

/** @returns {Setting} */
const realTime = () => ({ turn, time: real.date(), at: real.date(), ticking: true });

/**
 * Reads a date as this document does, in its time zone. Returns null if it is none.
 * @param {{text: string}} args
 */
exports.parse = ({ text }) => (Number.isNaN(Date.parse(text)) ? null : Date.parse(text));

/**
 * @param {Hook} hook
 * @param {Setting} setting
 */
exports.install = (hook, setting) => {
  turn = setting.turn;
  adopt(setting);
  fakeDates(hook);
  fakeTimers(hook);
  // The app's pending timers go on at real speed.
  hook.onRemove(() => {
    removed = true;
    adopt(realTime());
    forget(0);
  });
};

/** @param {Hook} hook */
function fakeDates(hook) {
  const RealDate = Date;
  hook.patch(RealDate, 'now', () => now);
  hook.patch(
    window,
    'Date',
    () =>
      new Proxy(RealDate, {
        apply: () => new RealDate(now()).toString(),
        construct: (_, args, subclass) => Reflect.construct(RealDate, args.length ? args : [now()], subclass),
      }),
  );
  hook.patch(/** @type {any} */ (RealDate.prototype), 'constructor', () => window.Date);
  hook.patch(Performance.prototype, 'now', () => () => (removed ? real.ticks() : ticks()));

  // Libraries add this to performance.now() to get the date.
  const origin = /** @type {PropertyDescriptor} */ (
    Object.getOwnPropertyDescriptor(Performance.prototype, 'timeOrigin')
  );
  Object.defineProperty(Performance.prototype, 'timeOrigin', { get: () => offset });
  hook.onRemove(() => Object.defineProperty(Performance.prototype, 'timeOrigin', origin));

  // Without an argument, these format the present.
  const formats = Intl.DateTimeFormat.prototype;
  hook.patch(
    formats,
    'formatToParts',
    (original) =>
      /** @this {Intl.DateTimeFormat} */
      function (/** @type {any} */ date = now()) {
        return original.call(this, date);
      },
  );
  const format = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(formats, 'format'));
  Object.defineProperty(formats, 'format', {
    get() {
      const bound = format.get?.call(this);
      return (date = now()) => bound(date);
    },
  });
  hook.onRemove(() => Object.defineProperty(formats, 'format', format));

  const { Temporal } = /** @type {any} */ (window);
  if (!Temporal?.Now) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  hook.patch(Temporal.Now, 'instant', () => instant);
  hook.patch(Temporal.Now, 'zonedDateTimeISO', () => zoned);
  for (const type of ['DateTime', 'Date', 'Time']) {
    hook.patch(
      Temporal.Now,
      `plain${type}ISO`,
      () => (/** @type {string} */ zone) => zoned(zone)[`toPlain${type}`](),
    );
  }
}

/** @param {Hook} hook */
function fakeTimers(hook) {
  /** @type {any} */
  const page = window;
  /**
   * @param {any} owner
   * @param {string} name
   * @param {(...args: any[]) => unknown} fake
   */
  const replace = (owner, name, fake) =>
    hook.patch(
      owner,
      name,
      (original) =>
        // An app that kept the fake gets the real thing through it once the clock is gone.
        (/** @type {any[]} */ ...args) =>
          removed ? original.apply(owner, args) : fake(...args),
    );

  for (const name of ['setTimeout', 'setInterval']) {
    replace(page, name, (handler, delay, ...args) => {
      // Code in a string is left to the browser, which holds it to the page's CSP.
      const run =
        typeof handler === 'function' ? () => handler.apply(window, args) : () => real.setTimeout(handler);
      return schedule('timer', delay, run, name === 'setInterval');
    });
  }
  replace(page, 'requestAnimationFrame', (callback) =>
    schedule('frame', FRAME_MS - (Math.ceil(ticks()) % FRAME_MS), () => callback(performance.now())),
  );
  replace(page, 'requestIdleCallback', (callback) =>
    schedule('idle', 1, () => {
      // Real time, or a loop that works until the deadline would never end on a held clock.
      const deadline = real.ticks() + 50;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, deadline - real.ticks()) });
    }),
  );
  replace(AbortSignal, 'timeout', (delay) => {
    const controller = new AbortController();
    const expire = () => controller.abort(new DOMException('signal timed out', 'TimeoutError'));
    schedule('signal', Math.min(delay, MAX_DELAY), expire);
    return controller.signal;
  });

  // These outlive the hook until its last timer is gone, since the app holds ids that only they know.
  const clears = {
    clearTimeout: 'timer',
    clearInterval: 'timer',
    cancelAnimationFrame: 'frame',
    cancelIdleCallback: 'idle',
  };
  for (const [name, kind] of Object.entries(clears)) {
    const original = page[name];
    const clear = (/** @type {number} */ id) =>
      timers[id]?.kind === kind ? forget(id) : original.call(window, id);
    page[name] = clear;
    afterLastTimer.push(() => {
      if (page[name] === clear) page[name] = original;
    });
  }
}
