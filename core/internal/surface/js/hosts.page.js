// Whether this page shows a webview.
document.querySelector('webview') !== null;
