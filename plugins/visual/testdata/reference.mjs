// Counts differing pixels with pixelmatch itself, for each case in the JSON list on stdin.
import fs from 'node:fs';
import pixelmatch from 'pixelmatch';

const pixels = (base64) => new Uint8Array(Buffer.from(base64, 'base64'));
const counts = JSON.parse(fs.readFileSync(0, 'utf8')).map(({ a, b, width, height, threshold }) =>
  pixelmatch(pixels(a), pixels(b), null, width, height, { threshold }),
);
console.log(JSON.stringify(counts));
