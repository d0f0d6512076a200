// Getting ready for the mouse: where it must go for a target.

/**
 * What every action's first look answers.
 * @typedef {Reach & {name?: string, width?: number}} Readiness
 */

/**
 * @template {object} T
 * @param {Element | null} element
 * @param {T & Reach} found
 */
function readiness(element, found) {
  return { ...found, name: element && found.obstacle ? describe(element) : undefined, width: innerWidth };
}

/**
 * Finds the point for a mouse event, and guards it.
 * @param {Element | null} element
 * @param {Approach} args
 */
api.aimMouse = async (element, args) => {
  const found = await pointAt(element, args);
  const checked = args.force ? null : element;
  /** @param {Element | null} hit */
  const isTarget = (hit) => !checked || (landsOn(checked, hit) && (!!args.anyState || !isOutOfUse(checked)));
  if (found.at) guardPointer(args.order, isTarget, checked ?? undefined);
  return found;
};

/**
 * With no element the position is in the viewport.
 * @param {Element | null} element
 * @param {Approach} args
 * @returns {Promise<Readiness>}
 */
async function pointAt(element, args) {
  const { position, force } = args;
  if (!element) {
    if (!position || !isInViewport(position)) {
      throw new Refusal(
        'BAD_ARGUMENT',
        `The position is outside the viewport, which is ${innerWidth}x${innerHeight}.`,
      );
    }
    const handle = args.frameless && !force ? windowHandleAt(position) : null;
    if (handle) return readiness(null, { obstacle: { reason: 'handle', by: describe(handle) } });
    return readiness(null, { at: position });
  }
  if (element instanceof HTMLOptionElement && dropDownOf(element)) {
    throw new BadTarget(
      'BAD_ARGUMENT',
      'is an option of a drop-down list: call electron_select_option on the list',
    );
  }
  const { width, height } = element.getBoundingClientRect();
  if (
    position &&
    width > 0 &&
    !(position.x >= 0 && position.y >= 0 && position.x <= width && position.y <= height)
  ) {
    throw new BadTarget('BAD_ARGUMENT', `is ${width}x${height}, and the position lies outside it`);
  }
  const found = await reach(element, args);
  const hit =
    found.at && (force || firstIn(element, 'iframe, webview') || element.matches('iframe, webview'))
      ? hitAt(found.at)
      : null;
  return readiness(element, {
    ...found,
    cover: hit && !landsOn(element, hit) ? describe(hit) : undefined,
    kind: hit && closestDrawn(hit, 'iframe, webview') ? 'frame' : undefined,
  });
}
