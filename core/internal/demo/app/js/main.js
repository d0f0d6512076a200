// An ordinary Electron app: it knows nothing of the server that drives it.
const { app, BrowserWindow, Menu, dialog, ipcMain } = require('electron');
const fs = require('node:fs/promises');
const path = require('node:path');

const filters = [{ name: 'Notes', extensions: ['md', 'txt'] }];

/** @type {Electron.BrowserWindow} */
let window;

/** @param {unknown} error */
const report = (error) => dialog.showErrorBox('Notes', String(error));

async function open() {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a note',
    properties: ['openFile'],
    filters,
  });
  if (canceled) return;
  const [file] = filePaths;
  window.webContents.send('opened', {
    file,
    name: path.basename(file),
    text: await fs.readFile(file, 'utf8'),
  });
}

/**
 * Writes a note, asking where if it has no file. Gives null if the person cancels.
 * @param {{file?: string, name: string, text: string}} note
 */
async function save({ file, name, text }) {
  if (!file) {
    const choice = await dialog.showSaveDialog(window, {
      title: 'Save the note',
      defaultPath: name,
      filters,
    });
    if (choice.canceled) return null;
    file = choice.filePath;
  }
  await fs.writeFile(file, text);
  return { file, name: path.basename(file) };
}

/** @param {string} command */
const tell = (command) => () => window.webContents.send('command', command);

app.whenReady().then(() => {
  ipcMain.handle('open', () => open().catch(report));
  ipcMain.handle('save', (_event, note) => save(note).catch(report));
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(process.platform === 'darwin' ? [{ role: /** @type {const} */ ('appMenu') }] : []),
      {
        label: '&File',
        submenu: [
          { label: 'New', accelerator: 'CmdOrCtrl+N', click: tell('new') },
          { label: 'Open…', accelerator: 'CmdOrCtrl+O', click: () => open().catch(report) },
          { label: 'Save', accelerator: 'CmdOrCtrl+S', click: tell('save') },
          { label: 'Save As…', accelerator: 'CmdOrCtrl+Shift+S', click: tell('saveAs') },
          { type: 'separator' },
          { role: 'quit' },
        ],
      },
      { role: 'editMenu' },
    ]),
  );
  window = new BrowserWindow({
    width: 900,
    height: 520,
    useContentSize: true,
    backgroundColor: '#fbfaf7',
    webPreferences: { preload: path.join(__dirname, 'preload.js'), spellcheck: false },
  });
  window.loadFile(path.join(__dirname, '..', 'index.html'));
});
