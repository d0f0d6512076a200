/**
 * Whether text that was copied has a password field's value in it.
 * @param {string} text
 */
api.holdsPassword = (text) => {
  let found = false;
  eachElement(document, (element) => {
    if (element instanceof HTMLInputElement && isPassword(element) && element.value) {
      found ||= text.includes(element.value);
    }
  });
  return found;
};
