// Makes the debuggers of all webContents look like one browser-level DevTools connection, for an app
// that has no debugging port. Each webContents is a session; its frames and workers keep Chromium's own ids.
'use strict';

const { app, webContents } = require('electron');

/** @type {import('./types').Install} */
module.exports = (agent) => {
  /** @type {Map<string, {link: Electron.Debugger, child?: string}>} */
  const sessions = new Map();
  /** What lets go of each webContents, by session. @type {Map<string, () => void>} */
  const releases = new Map();
  let following = false;

  /** @param {object} message */
  const send = (message) => agent.emit('relay.message', message);

  /** @param {Electron.WebContents} contents */
  async function attach(contents) {
    if (contents.isDestroyed() || contents.getType() === 'remote') return; // That is DevTools itself.
    const link = contents.debugger;
    const sessionId = `contents-${contents.id}`;
    // A webContents has one debugger. If the app holds it, it is shared and stays attached afterwards.
    const shared = link.isAttached();
    if (!shared) link.attach();

    /** @type {(event: unknown, method: string, params: any, child?: string) => void} */
    const forward = (_, method, params, child) => {
      if (method === 'Target.attachedToTarget')
        sessions.set(params.sessionId, { link, child: params.sessionId });
      if (method === 'Target.detachedFromTarget') sessions.delete(params.sessionId);
      send({ method, params, sessionId: child || sessionId });
    };
    const release = () => {
      if (!releases.delete(sessionId)) return;
      for (const [id, session] of sessions) if (session.link === link) sessions.delete(id);
      link.off('message', forward).off('detach', release);
      contents.off('destroyed', release);
      if (!shared && !contents.isDestroyed() && link.isAttached()) link.detach();
      send({ method: 'Target.detachedFromTarget', params: { sessionId } });
    };
    releases.set(sessionId, release);
    sessions.set(sessionId, { link });
    link.on('message', forward).on('detach', release);
    contents.on('destroyed', release);

    const { targetInfo } = await link.sendCommand('Target.getTargetInfo');
    if (sessions.has(sessionId))
      send({ method: 'Target.attachedToTarget', params: { sessionId, targetInfo } });
  }

  /** A webContents that closes meanwhile is simply not reported. @param {Electron.WebContents[]} all */
  const attachAll = (all) => Promise.allSettled(all.map(attach));

  /** @type {Record<string, (params: any) => unknown>} */
  const browser = {
    async 'Target.setAutoAttach'() {
      if (following) return;
      following = true;
      agent.on(app, 'web-contents-created', (_, contents) => attachAll([contents]));
      await attachAll(webContents.getAllWebContents().sort((a, b) => a.id - b.id));
    },
    // Unlike Chromium's, this auto-attach reaches webviews too, so discovery has nothing to add.
    'Target.setDiscoverTargets'() {},
    'Target.detachFromTarget': ({ sessionId }) => releases.get(sessionId)?.(),
  };

  /** @param {{method: string, params: any, sessionId?: string}} command */
  function run({ method, params, sessionId }) {
    if (!sessionId && Object.hasOwn(browser, method)) return browser[method](params);
    // Any page can answer the other questions about the browser.
    const session = sessionId ? sessions.get(sessionId) : [...sessions.values()].find((each) => !each.child);
    if (!session && method === 'Target.getTargets') return { targetInfos: [] };
    if (!session) throw new Error('Session with given id not found.');
    return session.link.sendCommand(method, params, ...(session.child ? [session.child] : []));
  }

  agent.handle('relay.send', (command) => {
    const { id, sessionId } = command;
    new Promise((resolve) => resolve(run(command))).then(
      (result) => send({ id, sessionId, result: result ?? {} }),
      (error) => send({ id, sessionId, error: { code: -32000, message: error.message } }),
    );
  });
  agent.onUnload(() => releases.forEach((release) => release()));
};
