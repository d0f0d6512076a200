// Holds a page still for a picture, and puts it back. Runs in the isolated world.
// Styles go in through the CSSOM, which a Content-Security-Policy does not restrict.

/** @typedef {{fullPage: boolean, animations: string, caret: string, style: string, masks: string[]}} Look */

/** The script is evaluated afresh for each call, so what is to be undone lives on the world's global. */
const world = /** @type {import('../../../plugin-sdk/js/isolated').World & {visualUndo?: (() => void)[]}} */ (
  /** @type {unknown} */ (globalThis)
);

/** Longer than any capture: by then the plugin has died. */
const ABANDONED_MS = 60_000;

/**
 * The document with its open shadow roots and same-origin frames, none of which its styles enter.
 * @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]}
 */
function rootsFrom(root) {
  const roots = [root];
  for (const element of root.querySelectorAll('*')) {
    const inner =
      element.shadowRoot ??
      (element.localName === 'iframe' && /** @type {HTMLIFrameElement} */ (element).contentDocument);
    if (inner) roots.push(...rootsFrom(inner));
  }
  return roots;
}

/** @param {Document | ShadowRoot} root */
const windowOf = (root) => (root.ownerDocument ?? /** @type {Document} */ (root)).defaultView;

function layout() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    viewport: { width: innerWidth, height: innerHeight },
    scroll: { width: scrollWidth, height: scrollHeight },
    ratio: devicePixelRatio,
  };
}

function environment() {
  const scheme = ['dark', 'light'].find((name) => matchMedia(`(prefers-color-scheme: ${name})`).matches);
  return {
    userAgent: navigator.userAgent.slice(0, 1024),
    viewport: { width: innerWidth, height: innerHeight },
    devicePixelRatio,
    colorScheme: scheme ?? 'no-preference',
    locale: navigator.language || 'und',
  };
}

/** @param {string} selector */
function isInvalid(selector) {
  try {
    world.stagewright.selectAll(selector);
    return false;
  } catch {
    return true;
  }
}

/**
 * Ends the animations that scripts started, which no style sheet can stop.
 * @param {Document | ShadowRoot} root
 * @param {(() => void)[]} undo
 */
function stillAnimations(root, undo) {
  for (const animation of root.getAnimations()) {
    const end = animation.effect?.getComputedTiming().endTime;
    if (animation.playState !== 'running' || !animation.playbackRate || typeof end !== 'number') continue;
    if (Number.isFinite(end)) {
      animation.finish();
      continue;
    }
    const { currentTime } = animation;
    animation.pause();
    animation.currentTime = 0;
    undo.push(() => {
      if (animation.playState !== 'paused') return;
      animation.currentTime = currentTime;
      animation.play();
    });
  }
}

/** @param {Look} look */
exports.prepare = async (look) => {
  exports.restore();
  const badSelector = look.masks.find(isInvalid);
  if (badSelector !== undefined) return { badSelector };

  const abandoned = setTimeout(exports.restore, ABANDONED_MS);
  const undo = (world.visualUndo = [() => clearTimeout(abandoned)]);
  const rules = [
    look.animations === 'disabled' ? 'animation: none !important; transition: none !important;' : '',
    look.caret === 'hide' ? 'caret-color: transparent !important;' : '',
  ].join('');
  const roots = rootsFrom(document);
  /** A sheet serves one document, with all its shadow roots. @type {Map<Window, CSSStyleSheet>} */
  const sheets = new Map();
  for (const root of roots) {
    const view = windowOf(root);
    if (!view) continue;
    const sheet = sheets.get(view) ?? new view.CSSStyleSheet();
    if (!sheets.has(view))
      sheet.replaceSync(`*, *::before, *::after, *::backdrop { ${rules} }\n${look.style}`);
    sheets.set(view, sheet);
    root.adoptedStyleSheets.push(sheet);
    undo.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)));
  }
  if (look.animations === 'disabled') for (const root of roots) stillAnimations(root, undo);

  layout(); // Laying out starts the download of any font that the style brought in.
  if (document.fonts.status === 'loading') {
    await Promise.race([document.fonts.ready, new Promise((resolve) => setTimeout(resolve, 2000))]);
  }
  return { layout: layout() };
};

/**
 * Paints over elements from the top layer, where not even a modal dialog covers them.
 * @param {Element[]} elements
 * @param {boolean} fullPage
 */
function paint(elements, fullPage) {
  const host = document.createElement('stagewright-masks');
  host.style.cssText = 'all: initial !important; display: contents !important';
  const layer = host.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div'));
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  // The layer clips its boxes, so that one outside the page adds no scroll bar.
  const extent = fullPage
    ? `position: absolute; inset-block-start: 0; inset-inline-start: 0; width: ${scrollWidth}px; height: ${scrollHeight}px`
    : 'position: fixed; inset: 0';
  layer.style.cssText = `all: initial; display: block; overflow: clip; pointer-events: none; ${extent}`;
  layer.popover = 'manual';
  document.documentElement.append(host);
  layer.style.zoom = String(1 / layer.currentCSSZoom);
  layer.showPopover();
  const covers = elements.map(() => layer.appendChild(document.createElement('div')));
  // A full-page capture lays the page out again, without scroll bars, so the covers follow at each frame.
  let frame = 0;
  const follow = () => {
    const origin = layer.getBoundingClientRect();
    const boxes = elements.map((element) => element.getBoundingClientRect());
    for (const [at, { x, y, width, height }] of boxes.entries()) {
      const place = `left: ${x - origin.x}px; top: ${y - origin.y}px; width: ${width}px; height: ${height}px`;
      covers[at].style.cssText = `position: absolute; background: #ff00ff; ${place}`;
    }
    frame = requestAnimationFrame(follow);
  };
  follow();
  world.visualUndo?.push(() => {
    cancelAnimationFrame(frame);
    host.remove();
  });
}

/**
 * Draws the masks where their elements have settled.
 * @param {Look} look
 */
exports.mask = ({ masks, fullPage }) => {
  if (!world.visualUndo) return { lost: true };
  const matches = new Set(masks.flatMap((selector) => world.stagewright.selectAll(selector)));
  const elements = [...matches].filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    return width && height;
  });
  if (elements.length) paint(elements, fullPage);
  return { layout: layout(), environment: environment(), masked: elements.length };
};

exports.restore = () => {
  const undo = world.visualUndo;
  delete world.visualUndo;
  for (const step of undo ?? []) step();
  return { lost: !undo };
};
