// The checksum and the detached signature that come beside a file. Both are of its bytes as they were sent.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { SidecarKind } from '../contract/wrapping.ts';
import { BadWrapping } from './fault.ts';
import { sidecarNames } from './names.ts';
import type { Keyring } from './openpgp-in.ts';

/** Their bytes in base 64, which the ledger keeps for a replay. */
export type Sidecars = Partial<Record<SidecarKind, string>>;

const MOST_BYTES = 64 << 10;

/** `read` gives undefined for one that is not there. Of an overlong one only the start is kept, which proves nothing. */
export async function readSidecars(
  names: readonly [SidecarKind, string][],
  read: (name: string) => AsyncIterable<Uint8Array> | undefined,
): Promise<Sidecars> {
  const sidecars: Sidecars = {};
  for (const [kind, name] of names) {
    const pieces = read(name);
    if (!pieces) continue;
    let bytes = Buffer.alloc(0);
    for await (const piece of pieces) {
      bytes = Buffer.concat([bytes, piece]);
      if (bytes.length >= MOST_BYTES) break;
    }
    sidecars[kind] = bytes.toString('base64', 0, MOST_BYTES);
  }
  return sidecars;
}

/** The hash alone, or a line as `sha256sum`, `shasum --tag` or PowerShell writes it. Of several lines, the one with its name. */
function declaredHash(bytes: Buffer, name: string): string | undefined {
  const text = bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8');
  const HASH = /\b[0-9a-f]{64}\b/i;
  const lines = text.split(/[\r\n]+/).filter((line) => HASH.test(line));
  const namesIt = (line: string): boolean => line.split(/[\s*/\\()]+/).includes(name) || line.endsWith(` ${name}`);
  return HASH.exec((lines.length === 1 ? lines[0] : lines.find(namesIt)) ?? '')?.[0].toLowerCase();
}

async function verifyChecksum(name: string, path: string, sidecar: string, bytes: Buffer): Promise<void> {
  const declared = declaredHash(bytes, name);
  if (declared === undefined) throw new BadWrapping('checksum', `${sidecar} holds no SHA-256 for ${name}`);
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(piece);
  const found = hash.digest('hex');
  if (found !== declared)
    throw new BadWrapping('checksum', `The SHA-256 of ${name} is ${found}, and ${sidecar} says ${declared}`);
}

/** Says whether a signature was among them. */
export async function verifySidecars(
  name: string,
  path: string,
  sidecars: Sidecars,
  keyring: Keyring,
): Promise<boolean> {
  let signed = false;
  for (const [kind, sidecar] of sidecarNames(name, keyring.unwrap).reverse()) {
    if (sidecars[kind] === undefined) throw new BadWrapping(kind, `${name} came without its ${kind}, ${sidecar}`);
    const bytes = Buffer.from(sidecars[kind], 'base64');
    if (kind === 'checksum') await verifyChecksum(name, path, sidecar, bytes);
    else signed = await (await import('./openpgp-in.ts')).verifyDetached(name, path, bytes, keyring);
  }
  return signed;
}
