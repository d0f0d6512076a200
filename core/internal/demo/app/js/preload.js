const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('desktop', {
  open: () => ipcRenderer.invoke('open'),
  save: (/** @type {unknown} */ note) => ipcRenderer.invoke('save', note),
  onOpened: (/** @type {(note: unknown) => void} */ listener) =>
    ipcRenderer.on('opened', (_event, note) => listener(note)),
  onCommand: (/** @type {(command: string) => void} */ listener) =>
    ipcRenderer.on('command', (_event, command) => listener(command)),
});
