// Resolves once the document is parsed and shows something: text, a control or media.
new Promise((resolve) => {
  const content =
    'a[href],button,input,select,textarea,img,svg,canvas,video,audio,iframe,webview,[role],[contenteditable]';
  const observer = new MutationObserver(check);

  /** @type {(root: Element | ShadowRoot) => boolean} */
  const shows = (root) =>
    root.querySelector(content) !== null ||
    (root instanceof HTMLElement ? root.innerText : (root.textContent ?? '')).trim() !== '' ||
    [...root.querySelectorAll('*')].some((element) => element.shadowRoot && shows(element.shadowRoot));

  function check() {
    if (document.readyState === 'loading' || !shows(document.body ?? document.documentElement)) return;
    observer.disconnect();
    resolve(true);
  }

  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', watch);
  else watch();

  function watch() {
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    check();
  }
});
