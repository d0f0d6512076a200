// What this dialect does in a page without --allow-eval. It runs in the isolated world.

/** @typedef {'localStorage' | 'sessionStorage'} Area */

/** @param {{area: Area, key: string}} args */
exports.getItem = ({ area, key }) => window[area].getItem(key);

/** @param {{area: Area, key: string, value: string}} args */
exports.setItem = ({ area, key, value }) => window[area].setItem(key, value);

/** @param {{area: Area}} args */
exports.clear = ({ area }) => window[area].clear();

/** @param {{message: string}} args */
exports.log = ({ message }) => console.log(message);

/**
 * Settles once the page's own listeners have heard of the change.
 * @param {{hash: string}} args
 */
exports.setHash = ({ hash }) =>
  new Promise((resolve) => {
    const before = location.href;
    location.hash = hash;
    if (location.href === before) resolve(null);
    else addEventListener('hashchange', () => resolve(null), { once: true });
  });
