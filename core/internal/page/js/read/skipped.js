// The browser puts off laying out what is in a closed <details>, or far off under `content-visibility`.
// A question about such a part lays out that one and then the page, so thousands of them take seconds.
// No selector finds them. They give themselves away by the time that questions take.

const QUESTIONS_PER_LAP = 32;
/** Ten times what a lap usually takes. */
const SLOW_LAP_MS = 1.5;
/** A garbage collection, or code that is yet to be compiled, is over sooner. */
const SLOW_SPELL_MS = 50;

/** @returns {{questions: number, lapStart: number, spell?: {start: number, first: Element}, done: Set<Element>}} */
function newPace() {
  return { questions: 0, lapStart: 0, done: new Set() };
}

/**
 * Counts a question about style or layout. When they stay slow, all that is around them is laid out in one go.
 * @param {Element} element
 */
function countQuestion(element) {
  const pace = perTask(newPace);
  if (++pace.questions % QUESTIONS_PER_LAP > 0) return;
  const now = performance.now();
  const slow = pace.lapStart > 0 && now - pace.lapStart > SLOW_LAP_MS;
  pace.spell = slow ? (pace.spell ?? { start: pace.lapStart, first: element }) : undefined;
  pace.lapStart = now;
  if (!pace.spell || pace.spell.first === element || now - pace.spell.start < SLOW_SPELL_MS) return;
  /** @type {Element | null} */
  let around = element;
  while (around && !within(around, pace.spell.first)) around = parentOf(around);
  pace.spell = undefined;
  if (!around || pace.done.has(around)) return;
  pace.done.add(around);
  rectsOf(around, 'selectNode');
}
