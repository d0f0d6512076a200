// Selectors: parts joined by >>, each CSS, text=, role=, xpath=, nth= or visible=.

/** @typedef {Document | Element} Scope */
/** @typedef {(scopes: Scope[]) => Scope[]} SelectorStep */

/** @param {string} why */
function badSelector(why) {
  return new BadTarget('BAD_ARGUMENT', `is not a valid selector: ${why}`);
}

/**
 * Splits text wherever `separator` matches outside quotes and brackets. Separators are kept, at
 * the odd places.
 * @param {string} text
 * @param {RegExp} separator A sticky pattern.
 */
function splitOutside(text, separator) {
  const parts = [];
  let [start, depth, quote] = [0, 0, ''];
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    separator.lastIndex = at;
    const hit = !quote && depth === 0 && separator.exec(text)?.[0];
    if (hit) {
      parts.push(text.slice(start, at), hit);
      start = at + hit.length;
      at = start - 1;
    } else if (char === '\\') {
      at += /^[0-9a-f]{1,6} ?/i.exec(text.slice(at + 1, at + 8))?.[0].length ?? 1;
    } else if (quote) quote = char === quote ? '' : quote;
    // The apostrophe of text=Don't opens nothing.
    else if ((char === '"' || char === "'") && !/\w/.test(text.charAt(at - 1))) quote = char;
    else if (char === '(' || char === '[') depth++;
    else if ((char === ')' || char === ']') && depth > 0) depth--;
  }
  return [...parts, text.slice(start)];
}

/**
 * The text between quotes, or null when `text` is not quoted.
 * @param {string} text
 */
function unquoted(text) {
  const match = /^(["'])((?:\\.|(?!\1)[^\\])*)\1$/s.exec(text);
  return match ? (match[2] ?? '').replace(/\\(.)/gs, '$1') : null;
}

const PATTERN = /^\/(.+)\/([imsu]*)$/s;

/**
 * A test of folded text: /a pattern/, the whole text, or a part of it in any letter case.
 * @param {string} source
 * @param {boolean} whole
 * @returns {(text: string) => boolean}
 */
function textTest(source, whole) {
  const [, pattern, flags] = PATTERN.exec(source) ?? [];
  if (pattern) {
    const regex = new RegExp(pattern, flags);
    return (text) => regex.test(text);
  }
  const wanted = fold(unquoted(source) ?? source);
  const lower = wanted.toLowerCase();
  return whole ? (text) => text === wanted : (text) => text.toLowerCase().includes(lower);
}

/** @returns {Map<Element, string>} */
function newTextIndex() {
  return new Map();
}

/**
 * The text by which selectors know an element.
 * @param {Element} element
 * @returns {string}
 */
function matchedText(element) {
  const index = perTask(newTextIndex);
  let text = index.get(element);
  if (text !== undefined) return text;
  if (element instanceof HTMLInputElement) text = faceOf(element) ?? '';
  else if (NOT_TEXT.has(element.localName)) text = '';
  else if (hasPlainText(element)) text = builtIn(element, 'textContent') ?? '';
  else {
    text = '';
    for (const holder of [shadowOf(element), element]) {
      for (let child = holder?.firstChild; child; child = child.nextSibling) {
        if (child instanceof Text) text += child.data;
        else if (child instanceof Element) text += matchedText(child);
      }
    }
  }
  index.set(element, text);
  return text;
}

/**
 * Whether an element is the smallest one whose text passes.
 * @param {Element} element
 * @param {(text: string) => boolean} test
 */
function holdsText(element, test) {
  /** @param {Element} each */
  const passes = (each) => test(fold(matchedText(each)));
  if (!passes(element) || element.closest('head, script, style')) return false;
  return ![...element.children, ...(shadowOf(element)?.children ?? [])].some(passes);
}

/**
 * A step that keeps the elements below its scopes that pass a test.
 * @param {(element: Element) => boolean} test
 * @param {boolean} [orSelf]
 * @param {(element: Element) => boolean} [mayHold] Whether the element or one in it can pass.
 * @returns {SelectorStep}
 */
function searchStep(test, orSelf, mayHold) {
  return (scopes) => {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const scope of scopes) {
      if (orSelf && scope instanceof Element && test(scope)) found.add(scope);
      eachElement(scope, (element) => test(element) && found.add(element), mayHold);
    }
    return [...found];
  };
}

/**
 * A test that an element passes if it, or one in it, passes textTest(). A pattern has none.
 * @param {string} source
 */
function mayHoldText(source) {
  if (PATTERN.test(source)) return undefined;
  // A Greek sigma's small form depends on the letter after it, which may be in the next element.
  const loose = (/** @type {string} */ text) => fold(text).toLowerCase().replaceAll('ς', 'σ');
  const wanted = loose(unquoted(source) ?? source);
  return (/** @type {Element} */ each) => loose(matchedText(each)).includes(wanted);
}

/**
 * role=button[name="Save"][pressed]. A quoted name is the whole name in any letter case; the
 * suffix s minds the case, and *= takes a part.
 * @param {string} source
 */
function roleStep(source) {
  const [, word = '', rest = ''] = /^([\w-]*)\s*(.*)$/s.exec(source) ?? [];
  const attribute =
    /\[\s*([\w-]+)\s*(?:(\*?=)\s*("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/.+?\/[imsu]*|[^\]]*?)\s*(?:(?<=["'])\s*([is]))?\s*)?\]\s*/gs;
  if (!word || rest.replace(attribute, '')) throw badSelector('write role=button[name="Save"]');
  const role = knownRole(word);
  let hiddenToo = false;
  /** @type {((element: Element) => boolean)[]} */
  const tests = [];
  for (const [, key = '', operator, value = 'true', suffix] of rest.matchAll(attribute)) {
    if (key === 'include-hidden') hiddenToo = value !== 'false';
    else if (key === 'level') {
      tests.push((each) => (aria(each, 'aria-level') ?? each.localName.slice(1)) === value);
    } else if (key === 'name') {
      const exactCase = suffix === 's' || value.startsWith('/');
      const test = textTest(exactCase ? value : value.toLowerCase(), operator === '=');
      tests.push((each) => {
        const name = listedName(each, role);
        return test(exactCase ? name : name.toLowerCase());
      });
    } else if (FLAG_NAMES.includes(key)) {
      tests.push((each) => !!stateOf(each)[key] === (value !== 'false'));
    } else throw badSelector(`a role has no attribute "${key}"`);
  }
  /** @param {Element} each */
  const passes = (each) =>
    (roleOf(each) || 'generic') === role &&
    tests.every((test) => test(each)) &&
    (hiddenToo || isExposed(each));
  // A generic element is named by its text, and so is each wrapper around it.
  return searchStep((each) => passes(each) && !(role === 'generic' && [...each.children].some(passes)));
}

/**
 * @param {string} source
 * @returns {SelectorStep}
 */
function xpathStep(source) {
  return (scopes) => {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const scope of scopes) {
      const path = scope !== document && source.startsWith('/') ? `.${source}` : source;
      const nodes = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
      for (let node; (node = nodes.iterateNext());) if (node instanceof Element) found.add(node);
    }
    return [...found];
  };
}

/**
 * @param {string} part
 * @returns {SelectorStep}
 */
function parseStep(part) {
  let [, engine, body = part] = /^([\w-]+)\s*=\s*(.*)$/s.exec(part) ?? [];
  if (!body) throw badSelector('one of its parts is empty');
  if (!engine && unquoted(part) !== null) engine = 'text';
  switch (engine ?? (/^(\(*\/\/|\.\.)/.test(part) ? 'xpath' : 'css')) {
    case 'css':
      return cssStep(body);
    case 'xpath':
      return xpathStep(body);
    case 'role':
      return roleStep(body);
    case 'text': {
      const test = textTest(body, unquoted(body) !== null);
      return searchStep((each) => holdsText(each, test), true, mayHoldText(body));
    }
    case 'id':
    case 'data-testid':
      return cssStep(`[${engine}="${CSS.escape(unquoted(body) ?? body)}"]`);
    // The server follows this part when there is such a view.
    case 'view':
      return () => [];
    case 'nth':
      if (!/^-?\d+$/.test(body)) throw badSelector('nth= takes a whole number, from 0');
      return (scopes) => [scopes.at(Number(body))].filter((each) => !!each);
    case 'visible':
      if (!/^(true|false)$/.test(body)) throw badSelector('visible= takes true or false');
      return (scopes) =>
        scopes.filter((each) => each instanceof Element && isLaidOut(each) === (body === 'true'));
    default:
      throw badSelector(`"${engine}=" is none of css=, text=, role=, xpath=, view=, nth= and visible=`);
  }
}

/** Parsing a selector costs more than running it. @type {Map<string, SelectorStep[]>} */
const parsedSelectors = new Map();

/** @param {string} selector */
function stepsOf(selector) {
  let steps = parsedSelectors.get(selector);
  if (steps) return steps;
  const parts = splitOutside(selector, />>/y).filter((_, at) => at % 2 === 0);
  steps = parts.map((part) => parseStep(part.trim()));
  if (parsedSelectors.size >= 100) parsedSelectors.clear();
  parsedSelectors.set(selector, steps);
  return steps;
}

/**
 * Every element that a selector matches, in document order.
 * @param {string} selector
 */
function selectAll(selector) {
  try {
    /** @type {Scope[]} */
    let found = [document];
    for (const step of stepsOf(selector)) found = step(found);
    return found.filter((each) => each instanceof Element);
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof SyntaxError || error instanceof TypeError))
      throw error;
    throw badSelector(error.message.replace(/^Failed to execute '\w+' on '\w+': /, ''));
  }
}
