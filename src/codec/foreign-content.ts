import { charsetNamed } from '../contract/charset.ts';
import type { Finding } from '../finding/finding.ts';
import { openingFault } from './opening-fault.ts';

/** How a zip archive starts, and so a workbook. */
export const ZIP = Buffer.from('PK\x03\x04', 'latin1');

const SIGNATURES: readonly (readonly [hex: string, kind: string])[] = [
  [ZIP.toString('hex'), 'a zip archive or a workbook'],
  ['1f8b08', 'a gzip archive'],
  ['255044462d', 'a PDF document'],
  ['d0cf11e0', 'an .xls workbook, or one with a password; save it as plain .xlsx or CSV'],
];

/** Says what the file is, if it is plainly not text in the layout's encoding. */
export function foreignContent(sample: Buffer, encoding: string): Finding | undefined {
  const head = sample.subarray(0, 4096);
  // How often each byte comes at an even place, and then at an odd one.
  const counts = new Uint16Array(512);
  for (let at = 0; at < head.length; at++) counts[head[at]! + 256 * (at & 1)]!++;
  const share = (test: (byte: number) => boolean): number => {
    let count = 0;
    for (let byte = 0; byte < 256; byte++) if (test(byte)) count += counts[byte]! + counts[256 + byte]!;
    return count / head.length;
  };
  const wrong = (what: string, key: string): Finding =>
    openingFault(
      'wrong-encoding',
      `The file is ${what}, and the layout says ${encoding}; set \`encoding: ${key}\`, or save it as ${encoding}`,
    );
  const [, kind] = SIGNATURES.find(([signature]) => head.toString('hex', 0, 5).startsWith(signature)) ?? [];
  if (kind) return openingFault('binary-file', `The file is not text: it is ${kind}`);
  const { family } = charsetNamed(encoding)!;
  const order = { fffe: 'le', feff: 'be' }[head.toString('hex', 0, 2)];
  if (order && /^utf-?16[bl]e$/.test(encoding) && !encoding.endsWith(order))
    return wrong('in the other byte order', `utf-16${order}`);
  if (family === 'wide')
    return share((byte) => byte === 0) === 0 && share((byte) => byte < 128) > 0.95
      ? wrong('not in a wide encoding', 'utf-8')
      : undefined;
  if (family === 'ebcdic')
    return share((byte) => byte < 128) > 0.99 && head.includes(32) && !head.includes(0)
      ? wrong('not EBCDIC', 'ascii')
      : undefined;
  for (const [odd, mark, name] of [
    [1, 'fffe', 'utf-16le'],
    [0, 'feff', 'utf-16be'],
  ] as const) {
    const alternate = counts[256 * odd]! / head.length > 0.4 && share((byte) => byte === 0) < 0.55;
    if (head.toString('hex', 0, 2) === mark || alternate) return wrong('UTF-16', name);
  }
  if (
    head.length > 16 &&
    share((byte) => byte === 0x40 || byte >= 0xf0 || (byte >= 0xc1 && byte <= 0xe9)) > 0.8 &&
    head.includes(0x40)
  )
    return wrong('EBCDIC', 'cp037');
  const controls = share((byte) => byte < 9 || (byte > 13 && byte < 26));
  return controls > 0.04 && controls * head.length > 2 && share((byte) => byte >= 32 && byte < 127) < 0.6
    ? openingFault('binary-file', 'The file is not text: it holds binary data')
    : undefined;
}
