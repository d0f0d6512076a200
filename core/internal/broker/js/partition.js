const { webContents } = require('electron');

/** @type {(id: number) => number[]} The webContents that share a partition with this one. */
exports.sharing = (id) => {
  const session = webContents.fromId(id)?.session;
  return webContents
    .getAllWebContents()
    .filter((contents) => contents.session === session)
    .map((contents) => contents.id);
};
