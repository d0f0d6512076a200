// Package input acts on a page as a person would: mouse, keyboard, text, forms, scrolling,
// drags and files.
//
// An action has three parts. The page script finds the target and says whether a person could
// reach it. Real input events follow, sent without waiting between them. A guard in the page
// watches them arrive, and swallows those that come late or at another element, so that the
// action can be tried again or given up without a trace.
//
// It may import page, surface, devtools and the SDK's codec and tool packages.
package input
