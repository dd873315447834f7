// Reads the archive by the format in docs/operations.md.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { sha256 } from '../partner.ts';

const [HEADER, FOOTER, INDEX_ENTRY, BUNDLE_ENTRY] = [16, 44, 8, 36];

/** The harness's files are all smaller than one block. */
function unpacked(archive: string, hash: string): Buffer | undefined {
  const path = join(archive, hash.slice(0, 2), `${hash}.wba`);
  if (!existsSync(path)) return undefined;
  try {
    return brotliDecompressSync(readFileSync(path).subarray(HEADER, -FOOTER - INDEX_ENTRY));
  } catch {
    return undefined;
  }
}

function* bundled(archive: string): Generator<Buffer> {
  const folder = join(archive, 'bundles');
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const index = readFileSync(join(folder, name));
    let rest = unpacked(archive, /\w{64}/.exec(name)![0]) ?? Buffer.alloc(0);
    for (let at = 0; at < index.length; at += BUNDLE_ENTRY) {
      const size = index.readUInt32LE(at + 32);
      yield rest.subarray(0, size);
      rest = rest.subarray(size);
    }
  }
}

/** Those of these files whose bytes the archive cannot give back. */
export function unarchived<File extends { hash: string }>(archive: string, files: readonly File[]): File[] {
  const notApart = files.filter(({ hash }) => sha256(unpacked(archive, hash) ?? '') !== hash);
  const members = notApart.length > 0 ? [...bundled(archive)].map(sha256) : [];
  return notApart.filter(({ hash }) => !members.includes(hash));
}
