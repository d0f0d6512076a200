// Makes a launched app see what it would see if a person had started it, apart from its profile.
'use strict';

const { app } = require('electron');

/** @type {import('./types').Install<{flags: string[], appData?: string}>} */
module.exports = (agent, { flags, appData }) => {
  for (const list of [process.argv, process.execArgv]) {
    for (const flag of flags) {
      const at = list.indexOf(flag);
      if (at >= 0) list.splice(at, 1);
    }
  }

  // A worker thread with no options of its own would inherit --inspect-brk, and wait for a debugger for ever.
  if (flags.some((flag) => flag.startsWith('--inspect-brk'))) {
    agent.patch(
      require('node:worker_threads'),
      'Worker',
      (Worker) =>
        new Proxy(Worker, {
          construct(_, [file, options], target) {
            return Reflect.construct(
              Worker,
              [file, { ...options, execArgv: options?.execArgv ?? process.execArgv }],
              target,
            );
          },
        }),
    );
    require('node:module').syncBuiltinESMExports();
  }

  // An app that builds its paths from appData would escape --user-data-dir.
  if (appData) app.setPath('appData', appData);

  // Electron's own relaunch would start an app that has none of our channels, so the server starts it instead.
  const args = process.argv.slice(1);
  agent.patch(app, 'relaunch', () => (options) => {
    const given = options?.args !== undefined || options?.execPath !== undefined;
    const relaunch = { args: given ? (options.args ?? []) : args, execPath: options?.execPath };
    agent.ask('agent.notice', { relaunch });
  });
};
