// Targets that are refs, or are about to be acted on.

const plainFinder = finder;
finder = {
  one(aim, head) {
    let element;
    if (aim.id) element = resolveRef(aim.id, !!aim.act);
    else if (aim.act && !aim.pin) element = onlyVisible(matchesOf(aim, head), head);
    else element = plainFinder.one(aim, head);
    if (aim.note && (element?.isConnected || !(aim.id || aim.selector)))
      noteTarget(element ?? null, aim, head);
    return element;
  },
  all(aim) {
    if (!aim.id) return plainFinder.all(aim);
    const element = resolveRef(aim.id, false);
    return element?.isConnected ? [element] : [];
  },
};

/**
 * @param {number} id
 * @param {boolean} act
 */
function resolveRef(id, act) {
  const known = knownById.get(id);
  if (!known) throw new BadTarget('REF_NOT_FOUND', 'is no longer on the page');
  if (awaitsSuccessor(known)) findSuccessors([known]);
  const element = known.node.deref();
  if (!act || !element?.isConnected) return element;
  const now = identify(element);
  if (!standsFor(known, element, now)) {
    const [was, reads] = [reading(known, known.setting), reading(now, settingOf(element).texts)];
    throw new BadTarget('REF_NOT_FOUND', `was ${was} and now reads ${reads}`, { was, now: reads });
  }
  aimAt(element);
  return element;
}

/**
 * @param {Known | Identity} control
 * @param {string[]} [setting]
 */
function reading({ role, name, pieces }, setting = []) {
  const [where, texts] = pieces.length > 0 ? ['in the row', pieces] : ['beside', setting];
  const place = texts.length > 0 ? ` ${where} ${JSON.stringify(clip(texts.join(' | '), 80))}` : '';
  return `${role} ${JSON.stringify(clip(name, 80))}${place}`;
}

/**
 * A read takes the first match. An action takes the only visible one.
 * @param {Element[]} matches
 * @param {Record<string, unknown>} head
 */
function onlyVisible(matches, head) {
  const visible = matches.length > 1 ? matches.filter(isLaidOut) : matches;
  if (visible.length > 1) {
    head.rivals = visible.slice(0, 10).map((element) => {
      const { role, name, pieces } = identify(element);
      return { id: idFor(element), role, name, row: clip(pieces.join(' | '), 120) };
    });
    throw new BadTarget('AMBIGUOUS_TARGET', `matches ${visible.length} visible elements`, {
      match_count: visible.length,
    });
  }
  const element = visible[0] ?? matches[0];
  aimAt(element);
  return element;
}

/**
 * What a recorder must know: whether keys would go to a password field, and how to find a ref's
 * element in another run.
 * @param {Element | null} element
 * @param {Aim} aim
 * @param {Record<string, unknown>} head
 */
function noteTarget(element, aim, head) {
  const field = element instanceof HTMLLabelElement ? element.control : (element ?? activeElement());
  head.password = isPassword(field) || !!(field && firstIn(field, 'input[type=password]'));
  if (element && aim.id) head.selector = stableSelector(element);
}
