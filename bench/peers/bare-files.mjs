// Writes, syncs and renames files of one size: node bare-files.mjs FOLDER COUNT BYTES
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const [folder, count, size] = process.argv.slice(2);
const bytes = Buffer.alloc(Number(size), 'x');
mkdirSync(folder);
for (let number = 0; number < Number(count); number++) {
  const file = openSync(join(folder, `${number}.TMP`), 'w');
  writeSync(file, bytes);
  fsyncSync(file);
  closeSync(file);
  renameSync(join(folder, `${number}.TMP`), join(folder, `${number}.XML`));
}
