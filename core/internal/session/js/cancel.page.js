/**
 * Tells a file input what closing its picker would.
 * @this {HTMLInputElement}
 */
// oxlint-disable-next-line no-unused-vars -- DevTools calls it.
function cancel() {
  this.dispatchEvent(new Event('cancel', { bubbles: true }));
}
