import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// Found by the package's own name, since this code runs from src/ in tests and from dist/ when built.
const manifest = createRequire(import.meta.url).resolve('waybill/package.json');

/** A file or folder that ships with Waybill. */
export const packagePath = (...parts: string[]): string => join(dirname(manifest), ...parts);

export const packageVersion = (): string => JSON.parse(readFileSync(manifest, 'utf8')).version;
