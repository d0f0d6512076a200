// The browser puts off laying out what is in a closed <details>, or far off under `content-visibility`.
// A question about such a part lays out that one and then the page, so thousands of them take seconds.
// No selector finds them. They give themselves away by the time that questions take.

const QUESTIONS_PER_LAP = 64;
/** Ten times what a lap usually takes. */
const SLOW_LAP_MS = 3;

function newPace() {
  return { questions: 0, lapStart: 0, slowLaps: 0 };
}

/** Counts a question about style or layout. When they are slow, it has every part laid out in one go. */
function countQuestion() {
  const pace = perTask(newPace);
  if (++pace.questions % QUESTIONS_PER_LAP > 0 || pace.slowLaps === 2) return;
  const now = performance.now();
  // One slow lap may be a garbage collection.
  pace.slowLaps = pace.lapStart && now - pace.lapStart > SLOW_LAP_MS ? pace.slowLaps + 1 : 0;
  pace.lapStart = now;
  if (pace.slowLaps === 2) rectsOf(document.documentElement);
}
