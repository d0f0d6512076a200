// The guard watches an action's events arrive. The page may change, or the caller give up, between
// the check and the event; the guard then swallows the event before the app sees it.

/**
 * @typedef {object} Order
 * @property {number} id
 * @property {string} reporter The global function that passes a report to the server.
 * @property {number} sent When the server gave it, by the wall clock.
 * @property {number} lease The first event comes too late after this many milliseconds.
 * @property {number} span And the rest after this many.
 * @property {number} [presses] The keystrokes or mouse presses to expect; with none, a move.
 * @property {string} [mimeType] The type that dropped files are to have.
 * @property {boolean} [held] The app has seen the first press already, and only its release is due.
 */

/**
 * @typedef {object} Verdict
 * @property {number} passed Presses, releases, keystrokes or insertions that reached the app.
 * @property {number} refused Those that were swallowed. They are always the last ones.
 * @property {'late' | 'astray' | 'slipped'} [fault] `slipped`: the press hit, and no click came of it.
 * @property {string} [on] What was hit instead.
 * @property {string} [mishap] What became of the target under the pressed button, such as "was covered".
 * @property {boolean} [prevented] The app called preventDefault.
 * @property {boolean} [password] A key went to a password field.
 */

/** A guard whose server has died must not swallow a person's input for ever. */
const LONGEST_GUARD_MS = 120_000;
/** An order that is older than this may have waited in a busy page. */
const FRESH_MS = 5;

/** @type {Guard | undefined} */
let lastGuard;
/** The server no longer waits for the orders up to this one. */
let lastWithdrawn = 0;

/** The listener that the server put on each new window before the app's scripts ran, or a new one. */
function theGate() {
  const world = /** @type {{stagewrightGate?: {handleEvent: (event: Event) => void}}} */ (globalThis);
  return (world.stagewrightGate ??= { handleEvent() {} });
}

class Guard {
  /** @type {Verdict} */
  verdict = { passed: 0, refused: 0 };
  /** Runs once, at the end. */
  conclude = () => this.report('verdict', this.verdict);
  #order;
  #posted = performance.now();
  #ended;

  /**
   * @param {Order} order
   * @param {string[]} types
   * @param {(event: any, guard: Guard) => void} judge Sees each trusted event of those types.
   */
  constructor(order, types, judge) {
    this.#order = order;
    this.id = order.id;
    this.due = this.#posted + order.lease;
    // A look that had to wait for frames may end after a later one, whose guard then stays.
    this.#ended = order.id <= Math.max(lastWithdrawn, lastGuard?.id ?? 0);
    if (this.#ended) return;
    lastGuard?.end();
    lastGuard = this;
    const gate = theGate();
    gate.handleEvent = (event) => {
      if (!event.isTrusted || !types.includes(event.type)) return;
      if (event.timeStamp > this.#posted + LONGEST_GUARD_MS) this.end();
      else judge(event, this);
    };
    // Adding it again keeps its place at the head of the line.
    for (const type of types) addEventListener(type, gate, true);
  }

  get isLate() {
    return performance.now() > this.due || this.id <= lastWithdrawn;
  }

  get isOver() {
    return this.#ended;
  }

  /**
   * @param {'verdict' | 'handled' | 'welcome'} kind `handled`: the app's listeners have run, the errors
   *   that they threw are reported, and the browser has nothing to add, such as following a link.
   * @param {unknown} [value]
   */
  report(kind, value = null) {
    Reflect.get(globalThis, this.#order.reporter)?.(`${this.id} ${kind} ${JSON.stringify(value)}`);
  }

  /**
   * Rules on the event that starts a press, a release or a keystroke. After one refusal nothing passes.
   * @param {boolean} onTarget
   */
  admit(onTarget) {
    if (!this.isLate && !(onTarget && takesInput())) this.verdict.fault ??= 'astray';
    return this.admitInTime();
  }

  /** The same for an event that may land anywhere. */
  admitInTime() {
    if (this.isLate) this.verdict.fault ??= 'late';
    this.verdict[this.verdict.fault ? 'refused' : 'passed']++;
    this.due = this.#posted + this.#order.span;
    return !this.verdict.fault;
  }

  /** @param {Event} event */
  swallowIfRefused(event) {
    if (this.verdict.refused === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  end() {
    if (this.#ended) return;
    this.#ended = true;
    theGate().handleEvent = () => {};
    this.conclude();
  }
}

/**
 * The caller has given up. The guard stays, to swallow what is still on its way.
 * @param {{id: number}} args
 */
api.withdraw = ({ id }) => {
  lastWithdrawn = Math.max(lastWithdrawn, id);
};

/**
 * Comes before a look scrolls or moves the focus. If the caller gave up while the page was busy,
 * the news of that is next in the queue, and is let in first.
 * @param {Order} order
 */
async function confirmOrder({ id, sent }) {
  if (Math.abs(Date.now() - sent) > FRESH_MS) {
    // Unlike a timer, a message is not held back in a hidden window.
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
  }
  if (id <= lastWithdrawn) throw new Refusal('OPERATION_TIMEOUT', 'The action was given up.');
}

/**
 * @param {{id: number}} args
 * @returns {Verdict | null}
 */
api.standDown = ({ id }) => {
  api.withdraw({ id });
  if (lastGuard?.id !== id) return null;
  lastGuard.end();
  return lastGuard.verdict;
};

/**
 * For a change that the page script makes itself: whether the caller still waits for it.
 * @param {number} id The guard that was posted when the target was checked.
 */
function claimTurn(id) {
  if (lastGuard?.id !== id) return false;
  const onTime = lastGuard.admit(true);
  lastGuard.end();
  return onTime;
}
