// Run by Electron as Node, which needs no display. The console would take longer to set up than all the rest.
const { electron, node, v8, modules } = process.versions;
require('node:fs').writeSync(1, `${JSON.stringify({ electron, node, v8, nodeModuleVersion: modules })}\n`);
