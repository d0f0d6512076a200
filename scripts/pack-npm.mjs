// Packs what GoReleaser built into dist/npm: a package for each binary, and the one that users
// name, which depends on them all as optional. Nothing is published.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** @param {string} file */
const readJSON = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

const { version } = readJSON('dist/metadata.json');
const manifest = readJSON('npm/package.json');
const listing = readJSON('server.json');
const [listed] = listing.packages;
if (listing.version !== version || listed.version !== version) {
  throw new Error(`server.json must give the binary's version, ${version}`);
}
if (listing.name !== manifest.mcpName || listed.identifier !== manifest.name) {
  throw new Error('server.json and npm/package.json must name each other');
}

/**
 * @param {{name: string} & Record<string, unknown>} fields
 * @param {string[]} files
 */
function pack(fields, files) {
  const dir = path.join('dist', 'npm', fields.name);
  fs.mkdirSync(dir, { recursive: true });
  for (const file of files) fs.cpSync(file, path.join(dir, path.basename(file)), { recursive: true });
  fs.writeFileSync(path.join(dir, 'package.json'), `${JSON.stringify({ ...fields, version }, null, 2)}\n`);
  execSync('npm pack --loglevel=error --pack-destination=..', { cwd: dir, stdio: 'inherit' });
  fs.rmSync(dir, { recursive: true });
}

const notices = fs.readdirSync('.').filter((file) => /^(README|LICENSE)/.test(file));

/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const { type, goos, goarch, path: binary } of readJSON('dist/artifacts.json')) {
  if (type !== 'Binary') continue;
  const os = goos === 'windows' ? 'win32' : goos;
  const cpu = goarch === 'amd64' ? 'x64' : goarch;
  const name = `${manifest.name}-${os}-${cpu}`;
  const description = `The ${manifest.name} binary for ${os} on ${cpu}.`;
  const { repository, license } = manifest;
  // Yarn would otherwise keep the binary inside a zip file, where it cannot run.
  pack({ name, description, repository, license, os: [os], cpu: [cpu], preferUnplugged: true }, [
    binary,
    ...notices,
  ]);
  optionalDependencies[name] = version;
}
pack({ ...manifest, optionalDependencies }, ['npm/js', ...notices]);
