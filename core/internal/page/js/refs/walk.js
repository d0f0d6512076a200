// One pass over the flat tree, which lists controls, landmarks and visible text.

/** Tags whose text never runs on with their neighbours', so that their style need not be read. */
const BLOCK_TAGS = wordSet('td th tr tbody thead table body html');
const FIELD_TAGS = wordSet('button input select textarea');
/** Roles whose entry says all that there is, whatever is inside. */
const LEAF_ROLES = wordSet('image separator progressbar');

/**
 * @typedef {object} WalkOptions
 * @property {{role?: string, name_contains?: string, name_exact?: string, interactive?: boolean}} [filter]
 * @property {boolean} [forget]
 */

/**
 * What an element takes over from its ancestors.
 * @typedef {object} Inherited
 * @property {number} drawn
 * @property {boolean} cut In a box that is folded away.
 * @property {boolean} unexposed Under `aria-hidden`.
 * @property {boolean} disabled Under `aria-disabled`.
 * @property {boolean} mute Its text is in the name or value of an entry already.
 * @property {boolean} pointer It inherits the look of something clickable.
 * @property {number} depth
 * @property {string} landmarks The outermost three, from the inside, with > between them.
 */

/**
 * An element whose children are being walked.
 * @typedef {object} Open
 * @property {Element} element
 * @property {string} role
 * @property {Inherited} own
 * @property {number} start Its first line.
 * @property {boolean | null} ends Whether running text ends with it; null if that is up to its style.
 * @property {boolean} gathers Whether it gets a line of its own if it turns out to be a row.
 * @property {boolean} speaks Whether its own text is listed.
 * @property {Node | null} next
 * @property {Node[] | null} assigned For a filled slot, the nodes still to come, last first.
 */

class Walk extends Lines {
  /** @param {WalkOptions['filter']} filter */
  constructor(filter) {
    super(!!filter);
    this.exact = fold(filter?.name_exact ?? '').toLowerCase();
    this.part = filter?.name_contains?.replace(/\s+/g, ' ').toLowerCase() ?? '';
    this.role = filter?.role?.toLowerCase().replace(/^img$/, 'image');
    /** A role such as `row`, whose elements are listed only when it is asked for. */
    this.extra =
      filter?.interactive === undefined && OTHER_ROLES.has(this.role ?? '') ? this.role : undefined;
    this.wantsClickables =
      !this.role || !(this.extra || CONTROL_ROLES.has(this.role) || OUTLINE_ROLES.has(this.role));
    this.anyRoot = this.wantsClickables && perTask(findAnyRoot);
  }

  /**
   * A loop, because a page may nest deeper than calls can.
   * @param {Element} top
   * @param {Inherited} above
   */
  run(top, above) {
    /** @type {Open[]} */
    const path = [];
    for (let open = this.visit(top, above); open;) {
      const child = open.assigned ? open.assigned.pop() : open.next;
      if (!child) {
        this.leave(open);
        open = path.pop();
        continue;
      }
      const isText = child.nodeType === TEXT_NODE;
      open.next = isText ? child.nextSibling : nextAfter(child, open.speaks);
      if (isText && open.speaks) this.read(child.nodeValue ?? '', open);
      const inner = !isText && child instanceof Element && this.visit(child, open.own);
      if (inner) {
        path.push(open);
        open = inner;
      }
    }
  }

  /**
   * Lists an element, and prepares for its children.
   * @param {Element} element
   * @param {Inherited} above
   * @returns {Open | undefined}
   */
  visit(element, above) {
    const tag = element.localName;
    if ((tag === 'form' || typeof tag !== 'string') && isMaskedForm(element)) {
      const next = builtIn(element, 'firstChild');
      return {
        element,
        role: '',
        own: above,
        start: 0,
        ends: true,
        gathers: false,
        speaks: false,
        next,
        assigned: null,
      };
    }
    if (NOT_TEXT.has(tag)) return;
    const hasAttributes = element.hasAttributes() || tag.includes('-');
    if (!hasAttributes && tag === 'td' && !this.extra) {
      // A cell that only wraps a control has nothing of its own to tell.
      const only = element.firstElementChild;
      if (only && FIELD_TAGS.has(only.localName) && !only.previousSibling && !only.nextSibling) {
        return this.visit(only, above);
      }
    }
    const role = hasAttributes ? roleOf(element, tag) : nativeRole(element, tag);
    const listed = CONTROL_ROLES.has(role) || OUTLINE_ROLES.has(role) || role === this.extra;
    let own = above;
    if (hasAttributes) {
      if (aria(element, 'aria-hidden') === 'true') own = { ...own, unexposed: true };
      if (element.getAttribute('aria-disabled') === 'true') own = { ...own, disabled: true };
      if (own.mute && aria(element, 'role') === 'group') own = { ...own, mute: false };
    }
    const lookless = own.pointer || !this.wantsClickables || own.drawn === ABSENT;
    if (!role && !this.text && isMereDecoration(element, tag, lookless)) {
      if (mayHideRoot(element, tag)) this.hosts.push(element);
      return;
    }
    // A search spares the style of elements that cannot match.
    if (above.drawn !== ABSENT && this.wantsClickables) {
      const drawn = tag === 'option' && dropDownOf(element) ? above.drawn : drawing(element);
      if (drawn !== own.drawn) own = { ...own, drawn };
    }
    const shown = !this.searching && own.drawn !== ABSENT;
    /** @type {boolean | null} */
    let breaks = shown;
    let cut = own.cut;
    if (shown && tag === 'table')
      cut ||= this.mayBePutAway(element.getBoundingClientRect()) && isFoldedAway(element);
    else if (shown && !BLOCK_TAGS.has(tag) && (own.cut || !FIELD_TAGS.has(tag))) {
      const style = styleOf(element);
      breaks = listed || (this.text ? !isInline(element, style) : null);
      cut = clipsOff(element, style, own.cut);
      // An editor takes its keys through a control of no size, so a box hides only what is in it.
      if (own.cut && !cut) own = { ...own, cut };
    }
    if (breaks) this.flush();

    const start = this.lines.length;
    if (listed) own = this.enter(element, role, own);
    else if (this.wantsClickables && own.drawn >= CLEAR && !NEVER_CLICKABLE.has(tag)) {
      const decoration = own.unexposed && !element.firstChild?.nodeValue?.trim();
      if (!decoration && isClickable(element, role, own.pointer))
        own = this.enter(element, role || 'generic', own);
      else if (shown && tag === 'label' && namesItsControl(element)) own = { ...own, mute: true };
      if (this.anyRoot && (listening.has(element) || (!own.mute && !own.pointer && holdsOwnText(element)))) {
        const root = element.getRootNode();
        if (root instanceof ShadowRoot) this.plainRoots.add(root);
      }
    }
    const entered = this.lines.length > start;
    if (cut && !own.cut) own = { ...own, cut };

    const embeds = tag === 'iframe' || tag === 'webview' || tag === 'frame';
    if (embeds) this.embed(element, tag, own);
    if (embeds || tag === 'input') {
      if (breaks || entered) this.flush();
      return;
    }
    if (mayHideRoot(element, tag)) this.hosts.push(element);
    const speaks =
      shown && own.drawn === DRAWN && !own.mute && !own.cut && !OPAQUE.has(tag) && !foldsItsText(element);
    const holder = tag === 'form' ? null : (shadowOf(element) ?? element);
    const next = !holder
      ? builtIn(element, 'firstChild')
      : speaks
        ? holder.firstChild
        : holder.firstElementChild;
    const slotted = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    const assigned = slotted?.length ? slotted.toReversed() : null;
    return {
      element,
      role,
      own,
      start,
      ends: entered || breaks,
      gathers: shown && !entered,
      speaks,
      next,
      assigned,
    };
  }

  /**
   * @param {string} text
   * @param {Open} parent
   */
  read(text, { element, own }) {
    if (!this.text) {
      if (!/\S/.test(text)) return;
      // A cell is mostly placed by its row.
      const box = BLOCK_TAGS.has(element.localName) ? null : element.getBoundingClientRect();
      if (box && this.mayBePutAway(box) && isFoldedAway(element)) return;
      this.textParent = box ? null : element;
      this.textMarks = box ? this.placed(box) : 0;
      this.textDepth = own.depth;
    }
    this.text += text;
  }

  /** @param {Open} open */
  leave({ element, role, own, start, ends, gathers }) {
    if (this.text && (ends ?? !isInline(element))) this.flush();
    if (gathers && (ROW_ROLES.has(role) || this.rows.has(element))) {
      this.flush();
      this.gather(element, role === 'listitem' ? role : 'row', start, own.depth);
    }
  }

  /**
   * Lists an entry.
   * @param {Element} element
   * @param {string} role
   * @param {Inherited} own
   * @returns {Inherited} What its children inherit.
   */
  enter(element, role, own) {
    const control = !OUTLINE_ROLES.has(role);
    const wanted = !this.role || this.role === role;
    const name = wanted ? listedName(element, role) : '';
    if (this.searching) {
      const lower = name.toLowerCase();
      if (wanted && lower.includes(this.part) && (!this.exact || lower === this.exact)) {
        this.list(element, role, name, { ...own, drawn: drawing(dropDownOf(element) ?? element) }, '');
      }
      return control && !own.pointer && this.wantsClickables ? { ...own, pointer: true } : own;
    }
    this.flush();
    const holdsValue = READONLY_ROLES.has(role) && (element.localName !== 'div' || isEditingHost(element));
    const byContent = NAMED_BY_CONTENT.has(role) || (control && !CONTROL_ROLES.has(role));
    let shows = '';
    let mute = holdsValue || LEAF_ROLES.has(role) || element.localName === 'select';
    if (element instanceof HTMLSelectElement && role === 'combobox') {
      shows = [...element.options]
        .slice(0, 50)
        .map((option) => fold(option.label))
        .join(' | ');
    } else if (byContent && name.length <= 80) {
      mute = true;
      // An authored name may say something else than the face of the control.
      if ((element.firstChild || shadowOf(element)) && (!name || hasAuthoredName(element)))
        shows = renderedText(element);
      if (shows.length > 80) [mute, shows] = [false, ''];
      if (name.toLowerCase().includes(shows.toLowerCase())) shows = '';
    }
    const seen = this.list(element, role, name, own, shows);
    if (element.localName === 'input') return own;
    const landmarks = !own.landmarks
      ? role
      : />.*>/.test(own.landmarks)
        ? own.landmarks
        : `${role}>${own.landmarks}`;
    return {
      ...own,
      mute,
      landmarks,
      pointer: own.pointer || (control && (CONTROL_ROLES.has(role) || hasPointer(element))),
      depth: own.depth + (seen ? 1 : 0),
    };
  }
}

/**
 * @param {Node} node
 * @param {boolean} withText Every text node that a script touches costs an object.
 */
function nextAfter(node, withText) {
  const element = /** @type {Element} */ (node);
  if (element instanceof HTMLFormElement) return builtIn(element, 'nextSibling');
  return withText ? element.nextSibling : element.nextElementSibling;
}
