// Shows the calls that viewer.go put into the page. All of a trace is set as text, never as markup.

/**
 * @typedef {{tool: string, estimated_tokens: number, calls: number, seq: number}} Cost
 * @typedef {{budget_tokens: number, spent: number, over_budget: boolean, near_budget: boolean,
 *   warn_threshold: number}} Budget
 * @typedef {{name: string, startedAt: number, coreVersion: string, complete: boolean, overflowed: boolean,
 *   dropped: number, tokens: number, budget: Budget | null, byTool: Cost[], largest: Cost[]}} Overview
 * @typedef {Record<string, unknown>} Fields
 * @typedef {{seq: number, id?: number, parent?: number, tool: string, ok: boolean, code?: string,
 *   start: number, ms: number, tokens: number, target?: string, args: Fields | string,
 *   result: Fields | string, effects?: Fields[], picture?: string, depth: number, text: string}} Call
 */

const ROW_HEIGHT = 30;
// Calls that fall on the same spot of the timeline share a mark.
const TIMELINE_SPOTS = 600;

/** @param {string} query */
const find = (query) => /** @type {HTMLInputElement} */ (document.querySelector(query));

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {number} value */
const count = (value) => value.toLocaleString('en');
/** @param {number} share */
const percent = (share) => `${Math.min(100, share * 100)}%`;
/** @param {unknown} value */
const plain = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** @param {number} ms */
function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1000)} s`;
}

/**
 * A trace lists calls as they finished, so a batch follows its steps. This puts it before them.
 * @param {string[]} lines
 */
function readCalls(lines) {
  /** @type {Map<number, Call[]>} */
  const waiting = new Map();
  /** @type {Call[][]} */
  const families = [];
  /** @type {string | undefined} */
  let picture;
  for (const text of lines) {
    /** @type {Call} */
    const call = { ...JSON.parse(text), depth: 0 };
    picture = call.picture ??= picture;
    const children = waiting.get(call.id ?? 0) ?? [];
    waiting.delete(call.id ?? 0);
    for (const child of children) child.depth++;
    if (!call.parent) families.push([call, ...children]);
    else if (!waiting.get(call.parent)?.push(call, ...children))
      waiting.set(call.parent, [call, ...children]);
  }
  return [...families, ...waiting.values()].toSorted((a, b) => a[0].seq - b[0].seq).flat();
}

const [first, ...rest] = (find('#data').textContent ?? '').trim().split('\n');
/** @type {Overview} */
const overview = JSON.parse(first);
const calls = readCalls(rest);
const origin = calls.reduce((least, call) => Math.min(least, call.start), Infinity);
const span = calls.reduce((most, call) => Math.max(most, call.start + call.ms - origin), 0);
const list = find('#calls');
const cursor = make('div', '');
let shown = calls;
/** @type {Call | undefined} */
let chosen;

/** @param {number} ms */
const along = (ms) => ms / Math.max(span, 1);

function showOverview() {
  const version = overview.coreVersion && ` by Stagewright ${overview.coreVersion}`;
  find('#recorded').textContent = `Recorded ${new Date(overview.startedAt).toLocaleString()}${version}`;
  const totals = {
    Calls: count(calls.length),
    Failed: count(calls.filter((call) => !call.ok && !call.depth).length),
    Duration: duration(span),
    Tokens: count(overview.tokens),
  };
  for (const [name, value] of Object.entries(totals)) {
    const tone = name === 'Failed' && value !== '0' ? 'bad' : '';
    find('#totals').append(make('div', '', make('dt', '', name), make('dd', tone, value)));
  }
  if (overview.overflowed) {
    const dropped = overview.dropped ? count(overview.dropped) : 'some';
    find('#warnings').append(make('p', '', `The recording overflowed: ${dropped} later calls are missing.`));
  }
  if (!overview.complete) {
    find('#warnings').append(
      make('p', '', 'The trace has no footer: it was not stopped, and may lack calls.'),
    );
  }
}

/** @param {Budget} budget */
function showBudget(budget) {
  const tone = budget.over_budget ? 'over' : budget.near_budget ? 'near' : 'within';
  Object.assign(find('#budget'), { hidden: false, className: tone });
  find('#budget p').textContent = `${count(budget.spent)} of ${count(budget.budget_tokens)}: ${tone} budget`;
  find('#budget .used').style.width = percent(budget.spent / budget.budget_tokens);
  find('#budget .threshold').style.left = percent(budget.warn_threshold);
}

function showCosts() {
  /**
   * @param {Cost} cost
   * @param {Node | string} second
   */
  function row(cost, second) {
    const used = make('div', 'used');
    used.style.width = percent(cost.estimated_tokens / Math.max(overview.tokens, 1));
    const cells = [cost.tool, second, count(cost.estimated_tokens), make('div', 'gauge', used)];
    return make('tr', '', ...cells.map((cell) => make('td', '', cell)));
  }
  find('#by-tool tbody').append(...overview.byTool.map((cost) => row(cost, count(cost.calls))));
  for (const cost of overview.largest) {
    const link = make('button', '', `#${cost.seq}`);
    link.onclick = () => choose(calls.find((call) => call.seq === cost.seq));
    find('#largest tbody').append(row(cost, link));
  }
}

// A mark is as wide as its call took, and as high as its reply cost.
function showTimeline() {
  const outer = calls.filter((call) => !call.depth);
  const dearest = outer.reduce((most, call) => Math.max(most, call.tokens), 1);
  const spots = Map.groupBy(outer, (call) => Math.floor(along(call.start - origin) * TIMELINE_SPOTS));
  for (const group of spots.values()) {
    const call = group.find((each) => !each.ok) ?? group.reduce((a, b) => (b.tokens > a.tokens ? b : a));
    const mark = make('div', call.ok ? 'mark' : 'mark failed');
    if (group.some((each) => each.effects)) mark.classList.add('effects');
    mark.title = `#${call.seq} ${call.tool}: ${duration(call.ms)}, ${count(call.tokens)} tokens`;
    mark.style.left = percent(along(call.start - origin));
    mark.style.width = percent(along(call.ms));
    mark.style.height = percent(0.15 + 0.85 * Math.sqrt(call.tokens / dearest));
    mark.onclick = () => choose(call);
    find('#marks').append(mark);
  }
  cursor.id = 'cursor';
  find('#marks').append(cursor);
  find('#axis').append(...[0, 1, 2, 3, 4].map((quarter) => make('span', '', duration((span * quarter) / 4))));
}

/** @param {Call} call */
function gist(call) {
  if (typeof call.args === 'string') return call.args;
  const { ref, selector, sessionId: _session, steps, ...others } = call.args;
  const target = call.target ?? selector ?? (ref && `ref ${plain(ref)}`);
  const lead = Array.isArray(steps) ? `${steps.length} steps` : target && plain(target);
  const words = Object.entries(others).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return [lead, ...words].filter(Boolean).join(' · ').slice(0, 300);
}

/**
 * @param {Call} call
 * @param {number} index
 */
function rowOf(call, index) {
  const kinds = new Set(call.effects?.map((effect) => plain(effect?.kind)));
  const row = make(
    'div',
    `row ${call.ok ? '' : 'failed'} ${call.depth ? 'nested' : ''}`,
    make('span', 'seq', String(call.seq)),
    make('span', 'tool', call.tool.replace(/^electron_/, '')),
    make('span', 'gist', gist(call)),
    ...[...kinds].slice(0, 2).map((kind) => make('span', 'tag', kind)),
    call.code ? make('span', 'tag bad', call.code) : '',
    make('span', 'figure', duration(call.ms)),
    make('span', 'figure', call.parent ? '' : `${count(call.tokens)} tok`),
  );
  Object.assign(row, { id: `call-${call.seq}`, role: 'option', ariaSelected: String(call === chosen) });
  Object.assign(row.style, { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
  row.onclick = () => choose(call);
  return row;
}

// Only the rows in view exist, so that 100,000 calls scroll like ten.
function showRows() {
  find('#rows').style.height = `${shown.length * ROW_HEIGHT}px`;
  const from = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 20);
  const visible = shown.slice(from, from + Math.ceil(list.clientHeight / ROW_HEIGHT) + 40);
  find('#rows').replaceChildren(...visible.map((call, offset) => rowOf(call, from + offset)));
}

function applyFilter() {
  const words = find('#filter').value.toLowerCase().split(/\s+/).filter(Boolean);
  const [failed, effects] = [find('#only-failed').checked, find('#only-effects').checked];
  /** @param {Call} call */
  const textOf = (call) =>
    (call.text ??= [call.tool, call.target, plain(call.args), plain(call.result)].join(' ').toLowerCase());
  shown = calls.filter(
    (call) =>
      !(failed && call.ok) && (!effects || call.effects) && words.every((w) => textOf(call).includes(w)),
  );
  find('#shown').textContent = `${count(shown.length)} of ${count(calls.length)}`;
  showRows();
}

/**
 * Text of several lines, such as a snapshot, reads better apart from the JSON around it.
 * @param {string} heading
 * @param {Fields | string} value
 */
function sections(heading, value) {
  if (typeof value === 'string') return [make('h3', '', heading), make('pre', '', value)];
  const entries = Object.entries(value).filter(([name]) => name !== 'effects');
  const long = entries.filter(([, field]) => typeof field === 'string' && field.includes('\n'));
  const short = Object.fromEntries(entries.filter((entry) => !long.includes(entry)));
  return [
    make('h3', '', heading),
    make('pre', '', JSON.stringify(short, null, 2)),
    ...long.flatMap(([name, field]) => [make('h3', '', name), make('pre', '', plain(field))]),
  ];
}

/** @param {Call} call */
function showCall(call) {
  const facts = `Call ${call.seq} at ${duration(call.start - origin)} · took ${duration(call.ms)} · ${count(call.tokens)} tokens`;
  const panel = find('#call');
  panel.replaceChildren(
    make(
      'h2',
      '',
      call.tool,
      make('span', call.ok ? 'tag good' : 'tag bad', call.ok ? 'ok' : (call.code ?? 'failed')),
    ),
    make('p', 'faint', facts),
  );
  if (typeof call.result !== 'string' && call.result.error)
    panel.append(make('p', 'bad', plain(call.result.error)));
  if (call.picture) {
    const image = Object.assign(new Image(), { alt: 'The window after this call' });
    image.src = `data:image/jpeg;base64,${call.picture}`;
    image.onclick = () => image.classList.toggle('whole');
    panel.append(image);
  }
  if (call.effects) {
    const items = call.effects.map((effect) => {
      const { kind, ...fields } = { ...effect };
      const details = Object.entries(fields).map(([name, value]) => `${name}: ${plain(value)}`);
      return make('li', '', make('span', 'tag', plain(kind)), details.join(', '));
    });
    panel.append(make('h3', '', 'Effects'), make('ul', '', ...items));
  }
  panel.append(...sections('Arguments', call.args), ...sections('Result', call.result));
  panel.scrollTop = 0;
}

/** @param {string} name */
function showTab(name) {
  for (const tab of ['call', 'costs']) {
    find(`#tab-${tab}`).ariaSelected = String(tab === name);
    find(`#${tab}`).hidden = tab !== name;
  }
}

/** @param {Call | undefined} call */
function choose(call) {
  if (!call) return;
  chosen = call;
  const top = shown.indexOf(call) * ROW_HEIGHT;
  if (top >= 0)
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
  list.setAttribute('aria-activedescendant', `call-${call.seq}`);
  cursor.style.left = percent(along(call.start - origin));
  showTab('call');
  showCall(call);
  showRows();
}

list.onscroll = showRows;
window.addEventListener('resize', showRows);
list.addEventListener('keydown', (event) => {
  const at = chosen ? shown.indexOf(chosen) : -1;
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  choose(shown[to]);
});
find('#browser').oninput = applyFilter;
find('#tab-call').onclick = () => showTab('call');
find('#tab-costs').onclick = () => showTab('costs');

showOverview();
if (overview.budget) showBudget(overview.budget);
showCosts();
showTimeline();
applyFilter();
choose(calls.find((call) => !call.ok) ?? calls[0]);
