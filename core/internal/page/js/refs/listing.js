// What the server asks of a walk.

/**
 * @param {Element | null} top
 * @param {WalkOptions['filter']} filter
 */
function walkFrom(top, filter) {
  const walk = new Walk(filter);
  if (top) {
    walk.run(top, {
      drawn: DRAWN,
      unexposed: !!closestDrawn(top, '[aria-hidden="true"]'),
      disabled: !!closestDrawn(top, '[aria-disabled="true"]'),
      cut: isFoldedAway(parentOf(top)),
      mute: false,
      pointer: false,
      depth: 0,
      landmarks: '',
    });
  }
  return walk;
}

/**
 * @param {Element | null} scope
 * @param {WalkOptions} options
 */
api.walk = (scope, { filter, forget }) => {
  const walk = walkFrom(scope ?? document.documentElement, filter);
  // Only a search of every new node can tell that a lost one has exactly one successor.
  if (scope && walk.fresh.length > 0) findSuccessors([...knownById.values()].filter(awaitsSuccessor));
  const listing = walk.finish();
  if (!scope && !filter) retireOrphans(!!forget);
  sweepRecords();
  return listing;
};

/**
 * Something that changes whenever the number of entries that pass a filter does.
 * @param {null} _
 * @param {WalkOptions['filter']} filter
 */
api.entryStates = (_, filter) => {
  if (filter?.role) knownRole(filter.role);
  const { lines, shapes } = walkFrom(document.documentElement, filter);
  const states = [...shapes.keys()].map((fields) => fields.split('\t', 3)[2]?.slice(0, 2));
  return lines.map((line) => states[line.shape]).join('');
};
