// Watches a launched app until its first page has loaded, so that a start that fails says why at once.
'use strict';

const fs = require('node:fs');
const { fileURLToPath } = require('node:url');
const { app, dialog } = require('electron');
const { setTimeout } = require('node:timers');

const PATIENCE_MS = 500;
// An app that still has timers or requests under way may yet open its window.
const BUSY_ROUNDS = 10;

/** Tells whether the caller of `callee` is an `await` at the top level of an ES module. @param {Function} callee */
function awaitedAtTopLevel(callee) {
  const { prepareStackTrace } = Error;
  try {
    Error.prepareStackTrace = (_, sites) => sites;
    const trace = /** @type {{stack: any[]}} */ ({});
    Error.captureStackTrace(trace, callee);
    const site = trace.stack.find((each) => each.getFileName()?.startsWith('file:'));
    if (
      !site ||
      site.getFunctionName() ||
      site.getEnclosingLineNumber() + site.getEnclosingColumnNumber() > 2
    )
      return;
    const line = fs.readFileSync(fileURLToPath(site.getFileName()), 'utf8').split('\n')[
      site.getLineNumber() - 1
    ];
    if (!/\bawait\s+[\w$.]*$/.test(line.slice(0, site.getColumnNumber() - 1))) return;
    return `${site.getFileName()}:${site.getLineNumber()}`;
  } catch {
    return undefined; // The source is not on disk; the launch's deadline still applies.
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}

/** @type {import('./types').Install} */
module.exports = (agent) => {
  /** @type {Set<Electron.WebContents>} */
  const pages = new Set();
  let started = false;

  /** @param {object} trouble */
  const report = (trouble) => started || agent.ask('agent.notice', { trouble });
  const hasPage = () => [...pages].some((page) => !page.isDestroyed() && (page.isLoading() || page.getURL()));
  const isLoading = () => [...pages].some((page) => !page.isDestroyed() && page.isLoading());

  /** Reports trouble now, and as fatal once the app has had its chance to carry on. @param {object} trouble */
  function suspect(trouble) {
    if (started) return;
    report(trouble);
    const judge = (round = 1) => {
      if (hasPage()) return;
      const working = process.getActiveResourcesInfo().filter((kind) => !/^(Pipe|TTY)Wrap$/.test(kind));
      const busy = !app.isReady() || working.length > 1; // The timer that runs this is one.
      if (busy && round < BUSY_ROUNDS) setTimeout(judge, PATIENCE_MS, round + 1);
      else report({ ...trouble, fatal: true });
    };
    setTimeout(judge, PATIENCE_MS);
  }

  /** @param {any} error */
  const exception = (error) => ({
    kind: 'exception',
    message: String(error),
    stack: String(error?.stack ?? ''),
  });

  // A listener would turn Electron's own handler off, and 'uncaughtExceptionMonitor' misses a throw at load.
  agent.patch(
    process,
    'emit',
    (original) =>
      /** @this {unknown} */ function (/** @type {any[]} */ ...args) {
        const [event, error] = args;
        if (!started && (event === 'uncaughtException' || event === 'unhandledRejection') && !hasPage()) {
          const survivable = event === 'unhandledRejection' || process.listenerCount(event) > 1;
          if (survivable) suspect(exception(error));
          else report({ ...exception(error), fatal: true });
        }
        return Reflect.apply(original, this, args);
      },
  );

  agent.patch(dialog, 'showErrorBox', (original) => (title, content) => {
    suspect({ kind: 'errorBox', message: `${title}: ${content}` });
    original(title, content);
  });

  agent.patch(app, 'requestSingleInstanceLock', (original) => (...args) => {
    const won = original.apply(app, args);
    if (won) agent.ask('agent.notice', { lockedIn: app.getPath('userData') });
    else suspect({ kind: 'lock' });
    return won;
  });

  agent.patch(app, 'whenReady', (original) => {
    return function whenReady() {
      const where = !app.isReady() && awaitedAtTopLevel(whenReady);
      // A module that is imported later may await it harmlessly, and then the app does become ready.
      if (where)
        setTimeout(() => app.isReady() || report({ kind: 'deadlock', message: where, fatal: true }), 1500);
      return original.call(app);
    };
  });

  agent.on(app, 'web-contents-created', (_, /** @type {Electron.WebContents} */ page) => {
    if (started) return;
    pages.add(page);
    let failed = false;
    agent.on(page, 'did-start-navigation', ({ isMainFrame }) => (failed &&= !isMainFrame));
    agent.on(page, 'did-fail-load', (_event, code, message, url, isMainFrame) => {
      const aborted = code === -3;
      if (!isMainFrame || aborted) return;
      failed = true;
      const trouble = { kind: 'page', message, url };
      report(trouble);
      const judge = () =>
        isLoading() ? setTimeout(judge, PATIENCE_MS) : report({ ...trouble, fatal: true });
      setTimeout(judge, PATIENCE_MS);
    });
    agent.on(page, 'dom-ready', () => {
      if (failed || started) return;
      started = true;
      pages.clear();
      agent.ask('agent.notice', { started });
    });
  });
};
