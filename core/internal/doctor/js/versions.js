// Run by Electron as Node, which needs no display.
const { electron, node, v8, modules } = process.versions;
console.log(JSON.stringify({ electron, node, v8, nodeModuleVersion: modules }));
