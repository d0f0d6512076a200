// Finding every shadow root. Attaching one tells nobody, so each element that can have one is asked
// each time; what is kept is only the list of those elements, which the tree alone decides.

const HOST_TAGS = wordSet('div span section article aside header footer main nav p body blockquote');
/** No selector names custom elements. This leaves out frequent others, as each that a script touches costs an object. */
const MAYBE_HOSTS =
  ':not(td, tr, a, li, button, input, option, label, svg, path, img, i, b, br, th, script, style)';
/** After this many changes the list is dropped, so that a busy app does not pay for it. */
const MOST_CHANGES = 500;

/** @type {Set<Element> | null} */
let hostList = null;
/** @type {MutationRecord[]} */
let treeChanges = [];
const treeObserver = new MutationObserver(noteTreeChanges);

/** @param {MutationRecord[]} records */
function noteTreeChanges(records) {
  let size = treeChanges.length;
  for (const { addedNodes, removedNodes } of records) {
    if ((size += addedNodes.length + removedNodes.length) <= MOST_CHANGES) continue;
    treeObserver.disconnect();
    [hostList, treeChanges] = [null, []];
    return;
  }
  treeChanges.push(...records);
}

/** @param {Element} element */
function canHost(element) {
  const tag = element.localName;
  return typeof tag === 'string' && (HOST_TAGS.has(tag) || tag.includes('-') || /^h\d$/.test(tag));
}

/**
 * @param {Document | ShadowRoot | Element} top
 * @param {(element: Element) => void} visit
 */
function eachHostFrom(top, visit) {
  if (top instanceof Element && canHost(top)) visit(top);
  const below = allIn(top, MAYBE_HOSTS);
  for (let at = 0, each; (each = below[at]); at++) if (canHost(each)) visit(each);
}

/** The elements outside shadow roots that can have one. */
function documentHosts() {
  if (hostList) noteTreeChanges(treeObserver.takeRecords());
  if (!hostList) {
    const all = (hostList = new Set());
    eachHostFrom(document, (host) => all.add(host));
    treeObserver.observe(document, { childList: true, subtree: true });
  }
  const hosts = hostList;
  let removed = false;
  /** @type {Set<Element>} */
  const added = new Set();
  for (const { addedNodes, removedNodes } of treeChanges.splice(0)) {
    for (let at = 0; at < removedNodes.length; at++) removed ||= removedNodes[at] instanceof Element;
    for (let at = 0, node; (node = addedNodes[at]); at++) if (node instanceof Element) added.add(node);
  }
  if (removed) for (const host of hosts) if (!document.contains(host)) hosts.delete(host);
  for (const top of added) if (document.contains(top)) eachHostFrom(top, (host) => hosts.add(host));
  return hosts;
}

/**
 * Calls `visit` with every element that can have a shadow root, however deep in others.
 * @param {(element: Element, root: ShadowRoot | null) => void} visit
 * @param {Document | Element} [scope]
 */
function eachHost(visit, scope = document) {
  /** @param {Element} host */
  const enter = (host) => {
    const root = shadowOf(host);
    visit(host, root);
    if (root) eachHostFrom(root, enter);
  };
  if (scope === document) documentHosts().forEach(enter);
  else eachHostFrom(scope, enter);
}

/** @param {Document | Element} [scope] */
function findShadowRoots(scope) {
  /** @type {ShadowRoot[]} */
  const roots = [];
  eachHost((_, root) => root && roots.push(root), scope);
  return roots;
}

/** Every shadow root of the document, as of now. */
function shadowRoots() {
  return perTask(findShadowRoots);
}

/** Whether the document has a shadow root. One of the many that an app may have is soon found. */
function findAnyRoot() {
  for (const host of documentHosts()) if (shadowOf(host)) return true;
  return false;
}
