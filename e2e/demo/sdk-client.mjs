// The official MCP SDK's client edits a note in the demo app. It checks every message against the
// protocol's schemas, so this also shows that a real host can use the server.
// Arguments: the server's binary, and the note.
import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, note] = process.argv.slice(2);
const client = new Client({ name: 'sdk-test', version: '1' });
client.onerror = (error) => assert.fail(error);
await client.connect(new StdioClientTransport({ command, args: ['--demo'], env: process.env }));

async function call(name, args = {}) {
  const result = await client.callTool({ name: `electron_${name}`, arguments: args });
  const text = result.content.find((block) => block.type === 'text').text;
  assert.equal(result.isError, false, text);
  return { ...JSON.parse(text), content: result.content };
}

try {
  const { tools } = await client.listTools();
  assert(tools.some((tool) => tool.name === 'electron_launch'));
  const { resources } = await client.listResources();
  assert((await client.readResource({ uri: resources[0].uri })).contents[0].text);

  await call('launch');
  assert.match((await call('snapshot', { format: 'text' })).snapshot_text, /button "New note"/);
  const find = async (role, name) => (await call('find', { role, name_exact: name })).matches[0].ref;

  await call('click', { ref: await find('button', 'Open') });
  await call('dialog_answer', { paths: [note] });
  await call('expect_text', { selector: '#status', equals: 'Opened note.md' });

  const ref = await find('textbox', 'Note');
  const { value } = await call('get_value', { ref });
  await call('type', { ref, text: value.toUpperCase() });
  await call('keyboard_type', { ref, text: ', edited' });
  await call('key', { key: 'CmdOrCtrl+S' });
  await call('wait_for_selector', { selector: 'text=Saved note.md' });
  assert.equal((await call('get_text', { selector: '#words' })).text, '3 words');

  const { content } = await call('screenshot', { inline: true, path: `${note}.png` });
  assert.equal(content.find((block) => block.type === 'image').mimeType, 'image/png');

  const miss = await client.callTool({ name: 'electron_click', arguments: { ref: 9999 } });
  assert.equal(miss.isError, true);
  assert.equal(miss.structuredContent.code, 'REF_NOT_FOUND');
  await call('stop');
} finally {
  await client.close();
}
