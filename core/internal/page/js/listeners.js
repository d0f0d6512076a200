// Click listeners, which no script of ours can see. The server looks them up when a walk meets
// elements that are new.

/** Beyond this many plain elements the look-up costs more than a walk, and looks have to do. */
const MOST_PLAIN = 1500;

/** @type {WeakSet<Element>} */
const listening = new WeakSet();
/** @type {WeakSet<Element>} */
const offered = new WeakSet();
/** @type {WeakRef<Element>[]} */
let lastPlain = [];
/** The lists that the server is working on. @type {Map<string, Element[]>} */
const plainLists = new Map();

/**
 * Whether the server should look for listeners on these elements.
 * @param {Element[]} plain
 */
function offerPlain(plain) {
  if (plain.length > MOST_PLAIN || plain.every((each) => offered.has(each))) return false;
  for (const each of plain) offered.add(each);
  lastPlain = plain.map((each) => new WeakRef(each));
  return true;
}

/** @param {string} list */
function plainElements(list) {
  const elements = lastPlain.map((each) => each.deref()).filter((each) => !!each);
  plainLists.set(list, elements);
  return elements;
}

/**
 * Takes the places in a list of those that listen, and says whether one of them is new.
 * @param {{list: string, places: number[]}} found
 */
api.listening = ({ list, places }) => {
  const elements = plainLists.get(list) ?? [];
  plainLists.delete(list);
  const news = places.map((at) => elements[at]).filter((each) => each && !listening.has(each));
  for (const each of news) listening.add(each);
  return news.length > 0;
};

/**
 * Whether an element listens on behalf of what is inside it, as the root of a React app does.
 * @param {Element} element
 * @param {string} role
 */
function delegates(element, role) {
  if (ROW_ROLES.has(role)) return false;
  const inside = element.getElementsByTagName('*');
  if (inside.length > 12 || element instanceof HTMLLabelElement || shadowOf(element)) return true;
  return !!element.querySelector(CONTROLS) || [...inside].some((each) => listening.has(each));
}
