// Holds a target's first document before it is parsed, until the server has asked for its worlds.
// oxlint-disable-next-line no-debugger -- the pause is the purpose
if (frameElement === null && location.href !== 'about:blank') debugger;
