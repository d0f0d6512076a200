// Reports what the main process logs and throws, and keeps error boxes from blocking it.
'use strict';

const { format } = require('node:util');
const { app, dialog } = require('electron');

const MAX_TEXT = 20_001; // One more than the server keeps, so that it sees the cut.
const CRASH_TITLE = 'A JavaScript error occurred in the main process';

/**
 * Node prints its warnings through console.error. Only an unhandled rejection among them is an error.
 * @param {string} text
 */
function levelOf(text) {
  if (!/^\(node:\d+\) /.test(text)) return 'error';
  return /^\S+ UnhandledPromiseRejectionWarning: (?!Unhandled promise rejection\.)/.test(text)
    ? 'error'
    : 'warning';
}

/** @type {import('../../mainagent/js/types').Install<import('./types').Config>} */
module.exports = (agent, { launched, hold }) => {
  /** @type {(type: string, text: string, echoed: boolean) => void} */
  const log = (type, text, echoed) => agent.emit('main.log', { type, text: text.slice(0, MAX_TEXT), echoed });

  // The server reads the output of an app that it launched, but cannot tell errors from warnings there.
  /** @type {('error' | 'warn' | 'log' | 'info' | 'debug')[]} */
  const methods = launched ? ['error', 'warn'] : ['error', 'warn', 'log', 'info', 'debug'];
  for (const method of methods) {
    agent.patch(console, method, (original) => (...args) => {
      const text = format(...args);
      log(method === 'error' ? levelOf(text) : method === 'warn' ? 'warning' : method, text, launched);
      original.apply(console, args);
    });
  }

  // The server thins out a page's flood of console lines, unless the app reads them too.
  if (app.commandLine.hasSwitch('enable-logging')) agent.emit('console.read');
  agent.on(app, 'web-contents-created', (_, /** @type {NodeJS.EventEmitter} */ contents) => {
    if (contents.listenerCount('console-message') > 0) agent.emit('console.read');
    agent.on(contents, 'newListener', (event) => event === 'console-message' && agent.emit('console.read'));
  });

  // Listening for 'uncaughtException' itself would turn Electron's own handler off.
  agent.on(process, 'uncaughtExceptionMonitor', (error) => log('error', `Uncaught ${format(error)}`, false));

  agent.patch(dialog, 'showErrorBox', (original) => (title, content) => {
    // Electron's own box only repeats the exception that was reported above.
    const detail = title === CRASH_TITLE ? '' : String(content ?? '');
    agent.emit('dialog.shown', { type: 'error', message: String(title ?? ''), detail });
    if (!hold) original(title, content);
  });
};
