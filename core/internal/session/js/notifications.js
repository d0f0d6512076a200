// Keeps the newest notifications that the main process showed. They are still shown.
'use strict';

const { Notification } = require('electron');

const KEPT = 1000;
const MAX_CHARS = 2000;

/** @type {import('../../mainagent/js/types').Install} */
module.exports = (agent) => {
  /** @type {object[]} */
  const newest = [];
  let total = 0;

  agent.patch(Notification.prototype, 'show', (show) => {
    /** @this {Electron.Notification} */
    return function () {
      const [title, body, subtitle] = [this.title, this.body, this.subtitle].map((text) =>
        text?.slice(0, MAX_CHARS),
      );
      newest.push({ title, body, subtitle, silent: this.silent, urgency: this.urgency, at: Date.now() });
      if (++total > KEPT) newest.shift();
      show.call(this);
    };
  });
  agent.handle('notification.list', (/** @type {{skip: number}} */ { skip }) => ({
    total,
    notifications: newest.slice(Math.max(0, skip - (total - newest.length))),
  }));
};
