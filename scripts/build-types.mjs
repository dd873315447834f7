// The library's declaration files. They take longer than the rest of the build, and only a package needs them.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');
const [all, kept] = ['.cache/types', 'dist/types'];
const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--stripInternal', '--noCheck'];
for (const folder of [all, kept]) rmSync(folder, { recursive: true, force: true });
execFileSync(process.execPath, [tsc, ...emit, '--rootDir', 'src', '--outDir', all], { stdio: 'inherit' });

// Only those that the entry leads to.
const reached = new Set(['library/index.d.ts']);
for (const path of reached) {
  cpSync(join(all, path), join(kept, path));
  for (const [, name] of readFileSync(join(all, path), 'utf8').matchAll(
    /(?:from |import ?\(?)['"](\.[^'"]+)\.[jt]s['"]/g,
  ))
    reached.add(join(dirname(path), `${name}.d.ts`));
}
