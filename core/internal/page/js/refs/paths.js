// Refs for elements that another engine, such as axe-core, has named by selector paths.

/**
 * The id of the element at each path, or 0. Each step after the first is looked up in a shadow root.
 * @param {string[][]} paths
 */
api.idsAt = (paths) =>
  paths.map((steps) => {
    /** @type {ParentNode | null} */
    let root = document;
    /** @type {Element | null} */
    let element = null;
    try {
      for (const step of steps) {
        element = root?.querySelector(step) ?? null;
        root = element && shadowOf(element);
      }
    } catch {
      return 0;
    }
    return element ? idFor(element) : 0;
  });
