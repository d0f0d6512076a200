// Tells the server what a page writes to the clipboard. It runs in the page's own world, and leaves no name there.
{
  const scope = /** @type {any} */ (globalThis);
  /** @type {((text: string) => void) | undefined} */
  const copied = scope.stagewrightCopied;
  delete scope.stagewrightCopied;

  /** @param {unknown} text */
  const report = (text) => copied?.(typeof text === 'string' ? text.slice(0, 2000) : '');

  for (const method of scope.Clipboard ? ['writeText', 'write'] : []) {
    scope.Clipboard.prototype[method] = new Proxy(scope.Clipboard.prototype[method], {
      apply: (write, clipboard, args) => write.apply(clipboard, args).then(() => report(args[0])),
    });
  }

  /** @param {ClipboardEvent} event */
  const onCopy = (event) => {
    const text = event.defaultPrevented
      ? event.clipboardData?.getData('text/plain')
      : getSelection()?.toString();
    if (event.isTrusted && text) report(text);
  };
  addEventListener('copy', onCopy);
  addEventListener('cut', onCopy);
}
