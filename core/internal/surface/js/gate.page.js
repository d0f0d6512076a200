// Runs in the isolated world before the app's scripts, so that the guard of an action hears each
// event first, even before the app's own capturing listeners on the window.
if (!Reflect.has(globalThis, 'stagewrightGate')) {
  const gate = { handleEvent() {} };
  Reflect.set(globalThis, 'stagewrightGate', gate);
  const types = `pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu
    keydown keypress keyup beforeinput drop`;
  for (const type of types.split(/\s+/)) addEventListener(type, gate, true);
}
