/**
 * Tells the server what a page writes to the clipboard, and keeps its print dialog from opening. It runs in
 * the page's own world, and leaves no name there. The server adds it twice: before the first document,
 * when there can be no binding yet, and late, for a document that was there before the first.
 * @param {boolean} late
 * @param {boolean} holdsDialogs
 */
// oxlint-disable-next-line no-unused-vars -- the server appends the call
function watchOutside(late, holdsDialogs) {
  const BINDING = 'stagewrightOutside';
  const scope = /** @type {any} */ (globalThis);
  if (late && !scope[BINDING]) return; // The early run has taken it.

  /** @type {string[]} */
  const early = [];
  /** @type {(report: string) => unknown} */
  let report = (text) => early.push(text);
  /** @param {typeof report} binding */
  function take(binding) {
    delete scope[BINDING];
    report = binding;
    for (const text of early.splice(0)) report(text);
  }
  if (scope[BINDING]) take(scope[BINDING]);
  else Object.defineProperty(scope, BINDING, { set: take, configurable: true });

  /** @param {unknown} text */
  const copied = (text) => void report(`copied:${typeof text === 'string' ? text.slice(0, 2000) : ''}`);

  for (const method of scope.Clipboard ? ['writeText', 'write'] : []) {
    scope.Clipboard.prototype[method] = new Proxy(scope.Clipboard.prototype[method], {
      apply: (write, clipboard, args) => write.apply(clipboard, args).then(() => copied(args[0])),
    });
  }

  /** @param {ClipboardEvent} event */
  const onCopy = (event) => {
    const text = event.defaultPrevented
      ? event.clipboardData?.getData('text/plain')
      : getSelection()?.toString();
    if (event.isTrusted && text) copied(text);
  };
  addEventListener('copy', onCopy);
  addEventListener('cut', onCopy);

  if (!holdsDialogs) return;
  scope.print = new Proxy(print, {
    apply() {
      dispatchEvent(new Event('beforeprint'));
      report('print');
      dispatchEvent(new Event('afterprint'));
    },
  });
}
