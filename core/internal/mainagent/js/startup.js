// Watches a launched app until its first page has loaded, so that a start that fails says why at once.
'use strict';

const fs = require('node:fs');
const { setTimeout } = require('node:timers');
const { fileURLToPath } = require('node:url');
const { inspect } = require('node:util');
const { app, dialog, net } = require('electron');

// How long an app may take to carry on after trouble: when it has nothing under way, and when it has.
const IDLE_MS = 1000;
const BUSY_MS = 10_000;

/**
 * Gives the place of the call of `callee`, if that is awaited at the top level of an ES module.
 * @param {Function} callee
 */
function topLevelAwaitOf(callee) {
  const { prepareStackTrace } = Error;
  try {
    Error.prepareStackTrace = (_, sites) => sites;
    const trace = /** @type {{stack: any[]}} */ ({});
    Error.captureStackTrace(trace, callee);
    const site = trace.stack.find((each) => each.getFileName()?.startsWith('file:'));
    const inModuleBody = site?.getEnclosingLineNumber() === 1 && site.getEnclosingColumnNumber() === 1;
    if (!inModuleBody || site.getFunctionName()) return undefined;
    const lines = fs.readFileSync(fileURLToPath(site.getFileName()), 'utf8').split('\n');
    const before = lines[site.getLineNumber() - 1].slice(0, site.getColumnNumber() - 1);
    const awaited = /\bawait\s+[\w$.]*$/.test(before.slice(-200));
    return awaited ? `${site.getFileName()}:${site.getLineNumber()}` : undefined;
  } catch {
    return undefined; // The source is not on disk; the launch's deadline still applies.
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}

/** @param {unknown} thrown */
function exception(thrown) {
  const isError = thrown instanceof Error;
  return {
    kind: 'exception',
    message: isError ? String(thrown) : inspect(thrown),
    stack: isError ? String(thrown.stack) : '',
  };
}

/** @type {import('./types').Install} */
module.exports = (agent) => {
  /** @type {Set<Electron.WebContents>} */
  const pages = new Set();
  let started = false;
  let troubled = false;
  let usedChromiumsNetwork = false;

  const livePages = () => [...pages].filter((page) => !page.isDestroyed());
  const isLoading = () => livePages().some((page) => page.isLoading());
  const hasPage = () => isLoading() || livePages().some((page) => page.getURL()) || suspicion.kind === 'page';
  // The timer that asks is one piece of work.
  const isBusy = () => !app.isReady() || usedChromiumsNetwork || agent.call('life.work') > 1;

  /** @param {object} trouble */
  function report(trouble) {
    troubled = true;
    if (!started) agent.ask('agent.notice', { trouble });
  }

  /** @type {Record<string, unknown>} */
  let suspicion = {};
  /** @type {NodeJS.Timeout | undefined} */
  let verdict;

  /** @param {number} waited */
  function judge(waited) {
    verdict = undefined;
    if (started) return;
    if (isLoading() || (isBusy() && waited < BUSY_MS)) verdict = setTimeout(judge, IDLE_MS, waited + IDLE_MS);
    else report({ ...suspicion, fatal: true });
  }

  /**
   * Reports trouble now, and as fatal once the app has had its chance to carry on: to open its
   * window in spite of a failed update check, say, or to try its dev server again.
   * @param {{kind: string} & Record<string, unknown>} trouble
   */
  function suspect(trouble) {
    const onlyShowsEarlierTrouble = trouble.kind === 'errorBox' && troubled;
    if (started || onlyShowsEarlierTrouble || (trouble.kind !== 'page' && hasPage())) return;
    report((suspicion = trouble));
    verdict ??= setTimeout(judge, IDLE_MS, IDLE_MS);
  }

  /** @type {(event: unknown, thrown: unknown) => void} */
  function hear(event, thrown) {
    if (event === 'unhandledRejection') suspect(exception(thrown));
    if (event !== 'uncaughtException' || hasPage()) return;
    const handledByApp = process.listenerCount(event) > 1;
    if (handledByApp) suspect(exception(thrown));
    else report({ ...exception(thrown), fatal: true });
  }

  /** @type {(owner: any, key: string, before: (...args: any[]) => unknown) => void} */
  const spy = (owner, key, before) =>
    agent.patch(
      owner,
      key,
      (original) =>
        new Proxy(original, {
          apply(_, self, args) {
            if (!started) before(...args);
            return Reflect.apply(original, self, args);
          },
        }),
    );

  // A listener would turn Electron's own handler off, and 'uncaughtExceptionMonitor' misses a throw at load.
  spy(process, 'emit', hear);
  spy(dialog, 'showErrorBox', (title, content) =>
    suspect({ kind: 'errorBox', message: `${title}: ${content}` }),
  );
  // Node does not know of these requests.
  for (const way of ['request', 'fetch']) spy(net, way, () => (usedChromiumsNetwork = true));

  agent.patch(app, 'requestSingleInstanceLock', (original) => (...args) => {
    const won = original.apply(app, args);
    if (won) agent.ask('agent.notice', { lockedIn: app.getPath('userData') });
    else suspect({ kind: 'lock' });
    return won;
  });

  agent.patch(app, 'whenReady', (original) => {
    return function whenReady() {
      const message = !app.isReady() && topLevelAwaitOf(whenReady);
      // A module that is imported later may await it harmlessly, and then the app does become ready.
      if (message)
        setTimeout(() => app.isReady() || report({ kind: 'deadlock', message, fatal: true }), IDLE_MS);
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
      suspect({ kind: 'page', message, url });
    });
    agent.on(page, 'dom-ready', () => {
      if (failed || started) return;
      started = true;
      pages.clear();
      if (troubled) agent.ask('agent.notice', { started });
    });
  });
};
