// A service worker takes note of interception only once it has set up its loader, which its first
// request would do too late for itself. A font that is never loaded sets it up, and asks for nothing.
void new FontFace('unused', 'url()');
