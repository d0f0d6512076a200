// Text that the page script puts in itself.

/**
 * Puts text in where the browser's own insertion cannot, or would take seconds: its time grows
 * with the square of the number of lines.
 * @param {{id: number, text: string}} args
 * @returns {'done' | 'late' | 'astray' }
 */
api.putText = ({ id, text }) => {
  const { field, whole = false } = typing ?? {};
  if (lastGuard?.id !== id || lastGuard.isLate) return 'late';
  if (!field || !hasFocusWithin(field)) return 'astray';
  typing?.select?.();
  const kind = fieldKind(field);
  if ((kind === 'prose' || kind === 'rich') && text && offerPaste(field, text)) return 'done';
  // ProseMirror declines a paste only when it is not to be edited.
  if (kind === 'prose') return 'done';

  const init = { inputType: 'insertText', data: text, bubbles: true, composed: true };
  if (field instanceof HTMLInputElement) {
    const was = field.value;
    field.value = text;
    if (!tookValue(field, text)) {
      field.value = was;
      throw new BadTarget(
        'BAD_ARGUMENT',
        `is an input of type ${field.type}, and the text is not of its form`,
      );
    }
    announceChange(field);
    return 'done';
  }
  if (!field.dispatchEvent(new InputEvent('beforeinput', { ...init, cancelable: true }))) return 'done';
  if (field instanceof HTMLTextAreaElement) {
    const { selectionStart: start, selectionEnd: end, maxLength, value } = field;
    const room = maxLength < 0 ? Infinity : Math.max(0, maxLength - value.length + end - start);
    field.setRangeText(text.slice(0, room), start, end, 'end');
  } else insertPreformatted(field, text, whole);
  field.dispatchEvent(new InputEvent('input', init));
  return 'done';
};

/**
 * An input answers a value of the wrong form by taking its default.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function tookValue({ type, value }, text) {
  if (type === 'range') return text.trim() !== '' && Number.isFinite(Number(text));
  if (type === 'color') return value === text.toLowerCase();
  return value !== '' || text === '';
}

/**
 * Tells the app that a control's value was chosen.
 * @param {Element} control
 */
function announceChange(control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Offers text to a rich editor as a paste, which its input rules leave alone. The event carries
 * its own data: the clipboard is not touched.
 * @param {Element} host
 * @param {string} text
 * @returns {boolean} Whether the editor took it.
 */
function offerPaste(host, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (fieldKind(host) === 'prose') {
    // ProseMirror drops the blank lines of plain text. It keeps all of a slice that it takes for its own.
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    clipboardData.setData(
      'text/html',
      `<p data-pm-slice="1 1 []">${escaped.replaceAll('\n', '</p><p>')}</p>`,
    );
  }
  return !host.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/**
 * @param {Element} host
 * @param {string} text
 * @param {boolean} whole
 */
function insertPreformatted(host, text, whole) {
  const selection = getSelection();
  if (!selection?.rangeCount) return;
  const span = document.createElement('span');
  span.style.whiteSpace = 'pre-wrap';
  span.append(text);
  if (whole) host.replaceChildren(/\n| {2}/.test(text) ? span : text);
  else {
    selection.deleteFromDocument();
    selection.getRangeAt(0).insertNode(span);
    span.parentNode?.normalize();
  }
  // Where line breaks show, the last one only props its line open: see editableText().
  const propped = styleOf(host).whiteSpaceCollapse !== 'collapse';
  if (propped && text.endsWith('\n') && !span.nextSibling) span.after(document.createElement('br'));
  if (span.isConnected) selection.collapse(span.firstChild, text.length);
  else selection.collapse(host, host.childNodes.length);
}
