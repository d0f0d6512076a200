// What scripts cannot reach by themselves, and the server hands in: closed shadow roots, and the
// elements that own frames.

/** Up to this many new elements with children of their own are all probed. */
const FEW_HOSTS = 400;
const MOST_PROBES = 3000;
/** Makes one number of a width and a height. */
const HEIGHT_WEIGHT = 1e5;
/** How often a wait asks again about an empty box. Any other call does each time. */
const VACANT_RETRY_MS = 200;

/** How an element looked when it was probed, and when. @type {WeakMap<Element, {look: number, at: number}>} */
const probed = new WeakMap();
/** By surface id. @type {Map<string, Element>} */
const frameOwners = new Map();
/** @type {WeakMap<Element, string>} */
const ownedSurfaces = new WeakMap();

/** What the server is yet to probe. @type {Set<HTMLElement>} */
const suspects = new Set();

/**
 * Notes which elements the server should probe, and says whether there are any.
 * @param {HTMLElement[]} hosts Those for which mayHideRoot() holds.
 */
function suspect(hosts) {
  /** @param {HTMLElement} host */
  const isLikely = (host) => isCustom(host) || !host.firstChild;
  const possible = hosts.filter((host) => !isLikely(host));
  // When they are too many to ask about, a closed root without a slot gives itself away: no child is drawn.
  const many = possible.length > FEW_HOSTS;
  for (const host of [...hosts.filter(isLikely), ...possible]) {
    if (many && !isLikely(host) && (drawsFirstChild(host) || !host.checkVisibility())) noteProbe(host);
    else if (suspects.size < MOST_PROBES) suspects.add(host);
  }
  return suspects.size > 0;
}

/**
 * Whether an element may hold a closed root that a probe has not ruled out.
 * @param {Element} element
 * @param {string} tag
 * @returns {element is HTMLElement}
 */
function mayHideRoot(element, tag) {
  const custom = tag.includes('-');
  if (!(custom || HOST_TAGS.has(tag)) || shadowOf(element) || !(element instanceof HTMLElement)) return false;
  const last = probed.get(element);
  if (element.firstChild) return last?.look !== lookOf(element, custom);
  const look = lookOf(element, custom);
  if (look < HEIGHT_WEIGHT && !custom) return false;
  if (last?.look !== look) return true;
  return (
    look >= 20 * HEIGHT_WEIGHT &&
    isVacant(element) &&
    performance.now() - last.at >= (latestQuery.watch ? VACANT_RETRY_MS : 0)
  );
}

/**
 * Whether a childless element of some height is room that a widget could fill without changing its size.
 * @param {HTMLElement} element
 */
function isVacant(element) {
  return element.offsetWidth >= 50 && styleOf(element).position !== 'absolute';
}

/**
 * A root that is attached after a probe changes the size of its host, or stops its children being drawn.
 * @param {HTMLElement} host
 * @param {boolean} [custom]
 */
function lookOf(host, custom = isCustom(host)) {
  countQuestion(host);
  if (!custom && host.firstChild) return drawsFirstChild(host) ? -1 : -2;
  const defined = custom && host.matches(':defined');
  return host.offsetWidth + host.offsetHeight * HEIGHT_WEIGHT + (defined ? 0.5 : 0);
}

/** @param {HTMLElement} host */
function drawsFirstChild(host) {
  const child = host.firstElementChild;
  return child ? builtIn(child, 'checkVisibility').call(child) : host.innerText !== '';
}

/** @param {HTMLElement} host */
function noteProbe(host) {
  probed.set(host, { look: lookOf(host), at: performance.now() });
}

/** suspect() for the whole document. */
function suspectAny() {
  /** @type {HTMLElement[]} */
  const hosts = [];
  eachHost((element) => mayHideRoot(element, element.localName) && hosts.push(element));
  return suspect(hosts);
}

/** Gives the server the elements to probe. */
function hostsToProbe() {
  const hosts = [...suspects];
  suspects.clear();
  hosts.forEach(noteProbe);
  return hosts;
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
api.ownerSeen = (surface) => {
  const owner = frameOwners.get(surface);
  return !owner || isSeen(owner);
};

Object.assign(exposed, { hostsToProbe, receiveNode, webviews: () => selectAll('webview') });
