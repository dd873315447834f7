import { readFileSync, statSync } from 'node:fs';
import { Document } from '../contract/document.ts';
import { Failure } from '../finding/failure.ts';
import type { Disk } from './contract-cache.ts';
import { shownPath } from './folders.ts';

/** No contract comes near this. A file that does is most likely data, given in the contract's place. */
const LARGEST_CONTRACT = 4 << 20;

export function readDocument(path: string, disk?: Disk): Document {
  const stats = statSync(path);
  if (stats.isDirectory()) throw new Failure('usage', `${shownPath(path)} is a folder, not a contract`);
  if (stats.size > LARGEST_CONTRACT) throw new Failure('usage', `${shownPath(path)} is too large to be a contract`);
  return new Document(shownPath(path), disk?.text(path) ?? readFileSync(path, 'utf8'));
}
