// What scripts cannot reach by themselves, and the server hands in: closed shadow roots, and the
// elements that own frames.

const HOST_TAGS = wordSet('div span section article aside header footer main nav p body blockquote');
/** Up to this many new elements with children of their own are all probed. */
const FEW_HOSTS = 400;
const MOST_PROBES = 3000;

/** The size that an element had when it was probed. @type {WeakMap<Element, number>} */
const probed = new WeakMap();
/** By surface id. @type {Map<string, Element>} */
const frameOwners = new Map();
/** @type {WeakMap<Element, string>} */
const ownedSurfaces = new WeakMap();

/**
 * The elements that may hold a closed root and have not been asked about as they are now.
 * @returns {[Element, number][]}
 */
function unprobedHosts() {
  /** @type {[Element, number][]} */
  const likely = [];
  /** @type {[Element, number][]} */
  const possible = [];
  eachElement(document, (element) => {
    const tag = String(element.localName);
    if (!mayHideRoot(element, tag)) return;
    const host = /** @type {HTMLElement} */ (element);
    if (tag.includes('-') || !host.firstChild) likely.push([host, sizeOf(host)]);
    else possible.push([host, -1]);
  });
  if (possible.length <= FEW_HOSTS) return [...likely, ...possible].slice(0, MOST_PROBES);
  // Too many to ask about. A closed root without a slot gives itself away: no child is drawn.
  for (const [host] of possible) {
    if (host.firstElementChild?.checkVisibility() === false && host.checkVisibility())
      likely.push([host, -1]);
    else probed.set(host, -1);
  }
  return likely.slice(0, MOST_PROBES);
}

/**
 * Whether an element may hold a closed root that a probe has not ruled out.
 * @param {Element} element
 * @param {string} tag
 */
function mayHideRoot(element, tag) {
  const custom = tag.includes('-');
  if (!(custom || HOST_TAGS.has(tag)) || shadowOf(element) || !(element instanceof HTMLElement)) return false;
  if (!custom && element.firstChild) return !probed.has(element);
  return probed.get(element) !== sizeOf(element) && (custom || element.offsetHeight > 0);
}

/**
 * A root that is attached after a probe shows in the size of its host.
 * @param {HTMLElement} element
 */
function sizeOf(element) {
  return element.offsetWidth + element.offsetHeight * 1e5;
}

function hasUnprobedHosts() {
  return unprobedHosts().length > 0;
}

/** Gives the server the elements to probe. */
function hostsToProbe() {
  return unprobedHosts().map(([element, size]) => {
    probed.set(element, size);
    return element;
  });
}

/**
 * Takes a node from the server: a closed root, or the owner of the surface with this id.
 * @param {Node} node
 * @param {string} surface
 */
function receiveNode(node, surface) {
  if (node instanceof ShadowRoot) {
    closedRoots.set(node.host, node);
    anyClosedRoot = true;
    lastRoots = null;
  } else if (node instanceof Element) {
    // A webview keeps its frame in a shadow root of its own.
    const { host } = /** @type {ShadowRoot} */ (node.getRootNode());
    const owner = host?.localName === 'webview' ? host : node;
    for (const [id, each] of frameOwners) if (!each.isConnected) frameOwners.delete(id);
    frameOwners.set(surface, owner);
    ownedSurfaces.set(owner, surface);
  }
}

/**
 * The first frame or webview that a chain passes through, and the rest of the chain.
 * @param {string} selector
 */
api.frameInChain = (selector) => {
  const parts = splitOutside(selector, />>/y);
  for (let end = 1; end < parts.length; end += 2) {
    const rest = parts
      .slice(end + 1)
      .join('')
      .trim();
    if (/^(nth\s*=|visible\s*=|(xpath=)?\.\.)/.test(rest)) continue;
    const [owner, other] = selectAll(parts.slice(0, end).join(''));
    if (owner && !other && ownedSurfaces.has(owner)) return { surface: ownedSurfaces.get(owner), rest };
  }
  return null;
};

/** @param {string} surface */
api.ownerSelector = (surface) => {
  const owner = frameOwners.get(surface);
  return owner?.isConnected ? stableSelector(owner) : '';
};
