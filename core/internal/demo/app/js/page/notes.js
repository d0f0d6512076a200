/** @typedef {{name: string, text: string, file?: string, edited?: boolean}} Note */

/**
 * What the preload script offers.
 * @type {{
 *   open(): Promise<void>,
 *   save(note: Note): Promise<{file: string, name: string} | null>,
 *   onOpened(listener: (note: Note) => void): void,
 *   onCommand(listener: (command: string) => void): void,
 * }}
 */
const files = Reflect.get(window, 'desktop');

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const editor = /** @type {HTMLTextAreaElement} */ (byId('editor'));

/** @type {Note[]} */
const notes = [
  { name: 'Welcome', text: 'Write here, or open a file from the File menu.\n' },
  { name: 'Reading list', text: 'The Left Hand of Darkness\nInvisible Cities\n' },
];
let current = notes[0];

/** @param {Note} note */
function listItem(note) {
  const button = document.createElement('button');
  button.textContent = note.name;
  button.ariaCurrent = String(note === current);
  button.addEventListener('click', () => show(note, 'Ready'));
  return button;
}

/** @param {string} status */
function showStatus(status) {
  const words = current.text.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
  byId('words').textContent = `${words} ${words === 1 ? 'word' : 'words'}`;
  byId('status').textContent = current.edited ? 'Unsaved changes' : status;
  byId('status').className = current.edited ? 'edited' : '';
}

/**
 * @param {Note} note
 * @param {string} status
 */
function show(note, status) {
  current = note;
  if (editor.value !== note.text) editor.value = note.text;
  byId('name').textContent = note.name;
  byId('notes').replaceChildren(...notes.map(listItem));
  showStatus(status);
}

/**
 * @param {Note} note
 * @param {string} status
 */
function add(note, status) {
  notes.unshift(note);
  show(note, status);
  editor.focus();
}

/** @param {string | undefined} file */
async function saveTo(file) {
  const note = current;
  const { name, text } = note;
  const saved = await files.save({ name, text, file });
  if (!saved) return;
  Object.assign(note, saved, { edited: note.text !== text });
  show(current, `Saved ${saved.name}`);
}

/** @type {Record<string, () => void>} */
const commands = {
  new: () => add({ name: 'Untitled', text: '' }, 'New note'),
  open: () => files.open(),
  save: () => saveTo(current.file),
  saveAs: () => saveTo(undefined),
};

for (const id of ['new', 'open', 'save']) byId(id).addEventListener('click', commands[id]);
files.onCommand((command) => commands[command]());
files.onOpened((note) => add(note, `Opened ${note.name}`));
editor.addEventListener('input', () => {
  Object.assign(current, { text: editor.value, edited: true });
  showStatus('');
});
show(current, 'Ready');
