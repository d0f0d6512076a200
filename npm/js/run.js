const { spawn } = require('node:child_process');
const { signals } = require('node:os').constants;

/** The binary is in a package of its own, of which npm installs the one that fits the machine. */
function findBinary() {
  const name = `electron-stagewright-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/electron-stagewright${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    console.error(
      `fatal: the package ${name} is not installed. Install again without --omit=optional. ` +
        'There are binaries for Linux, macOS and Windows, on x64 and arm64.',
    );
    process.exit(1);
  }
}

/**
 * Runs the binary on this process's own standard streams, so that no message passes through Node.
 * @param {string[]} command what goes before the user's arguments
 */
module.exports = (...command) => {
  const child = spawn(findBinary(), [...command, ...process.argv.slice(2)], { stdio: 'inherit' });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    // Windows has no signals to pass on: kill would end the binary before it could stop its apps,
    // and the console tells it of Ctrl+C anyway.
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  child.on('error', (error) => {
    console.error(`fatal: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => process.exit(signal ? 128 + signals[signal] : code));
};
