// Click listeners, which no script of ours can see. The server looks them up beside each walk.

/** Each shadow root costs a look-up of its own. */
const MOST_PLAIN_ROOTS = 100;

/** @type {WeakSet<Element>} */
const listening = new WeakSet();
/** By DevTools' backend node id. @type {Map<number, WeakRef<Element>>} */
const listenerNodes = new Map();
/** @type {WeakRef<Element>[]} */
let lastPlainHosts = [];

/**
 * Notes the shadow roots in which a walk met text that is no control, unless it has a listener.
 * @param {Set<ShadowRoot>} roots
 */
function offerRoots(roots) {
  lastPlainHosts = [...roots].slice(0, MOST_PLAIN_ROOTS).map((root) => new WeakRef(root.host));
  return roots.size > 0;
}

function plainHosts() {
  return lastPlainHosts.map((each) => each.deref()).filter((each) => !!each);
}

/**
 * Takes the nodes that began and ceased to listen, and says whether a walk would list other elements.
 * @param {number[]} added
 * @param {number[]} gone
 * @param {(Node | null)[]} nodes Those of `added`.
 */
function receiveListeners(added, gone, ...nodes) {
  /** @type {Element[]} */
  const changed = [];
  for (const id of gone) {
    const element = listenerNodes.get(id)?.deref();
    listenerNodes.delete(id);
    if (element && listening.delete(element)) changed.push(element);
  }
  nodes.forEach((node, at) => {
    if (!(node instanceof Element)) return;
    listenerNodes.set(added[at], new WeakRef(node));
    listening.add(node);
    changed.push(node);
  });
  return changed.some((each) => {
    const role = roleOf(each);
    return each.isConnected && !CONTROL_ROLES.has(role) && !OUTLINE_ROLES.has(role) && !delegates(each, role);
  });
}

/**
 * Whether an element listens on behalf of what is inside it, as the root of a React app does.
 * @param {Element} element
 * @param {string} role
 */
function delegates(element, role) {
  if (ROW_ROLES.has(role)) return false;
  const inside = element.getElementsByTagName('*');
  if (inside[12] || element instanceof HTMLLabelElement || shadowOf(element)) return true;
  return !!firstMarked(element) || [...inside].some((each) => listening.has(each));
}

Object.assign(exposed, { plainHosts, receiveListeners });
