// Bundles each e2e/fixtures/**/<name>.src.js(x) into e2e/fixtures/built/<name>.js, and its
// styles into <name>.css. With arguments, it bundles only the fixtures of those names.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const fixtures = fileURLToPath(new URL('../e2e/fixtures', import.meta.url));
const wanted = process.argv.slice(2);

/** @type {Record<string, string>} */
const entryPoints = {};
for (const file of readdirSync(fixtures, { recursive: true, encoding: 'utf8' })) {
  const name = /^(.+)\.src\.jsx?$/.exec(path.basename(file))?.[1];
  if (!name || file.includes('node_modules') || (wanted.length && !wanted.includes(name))) continue;
  if (entryPoints[name]) throw new Error(`${file} and ${entryPoints[name]} would both become ${name}.js`);
  entryPoints[name] = path.join(fixtures, file);
}
for (const name of wanted) {
  if (!entryPoints[name]) throw new Error(`there is no ${name}.src.js or ${name}.src.jsx under ${fixtures}`);
}

await build({
  entryPoints,
  outdir: path.join(fixtures, 'built'),
  bundle: true,
  minify: true,
  jsx: 'automatic',
  loader: { '.ttf': 'dataurl', '.woff': 'dataurl', '.woff2': 'dataurl', '.svg': 'dataurl' },
  define: {
    'process.env.NODE_ENV': '"production"',
    __VUE_OPTIONS_API__: 'true',
    __VUE_PROD_DEVTOOLS__: 'false',
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
  },
  logLevel: 'warning',
});
