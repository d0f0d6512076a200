// The value of a field, or the document of an editor.

/** @param {Element} element */
api.value = (element) => {
  const editor = api.editorValue(element);
  // Only the server can read a code editor. The time makes a wait come back to it.
  if (editor) return editor.pin ? { ...editor, at: Math.floor(performance.now() / 50) } : editor;
  return { text: controlValue(element), password: isPassword(element) };
};
