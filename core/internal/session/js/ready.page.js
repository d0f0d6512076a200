/**
 * Resolves once the document is parsed and shows something: text, a control or media.
 * @param {boolean} onScreen The page is known to be visible, so it must also have been given its size.
 */
// oxlint-disable-next-line no-unused-vars -- DevTools calls it.
async function ready(onScreen) {
  const content =
    'a[href],button,input,select,textarea,img,svg,canvas,video,audio,iframe,webview,[role],[contenteditable]';

  /** @type {(root: Element | ShadowRoot) => boolean} */
  const shows = (root) =>
    root.querySelector(content) !== null ||
    (root instanceof HTMLElement ? root.innerText : (root.textContent ?? '')).trim() !== '' ||
    [...root.querySelectorAll('*')].some((element) => element.shadowRoot && shows(element.shadowRoot));

  if (document.readyState === 'loading') {
    await new Promise((parsed) => document.addEventListener('DOMContentLoaded', parsed));
  }
  await new Promise((resolve) => {
    const observer = new MutationObserver(check);
    function check() {
      if (!shows(document.body ?? document.documentElement)) return;
      observer.disconnect();
      resolve(true);
    }
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    check();
  });
  // The first size can come after the document, and with no resize event.
  const deadline = performance.now() + 5000;
  while (onScreen && innerHeight === 0 && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}
