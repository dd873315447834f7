import { writeRows } from '../../src/codec/write/write.ts';
import { inPieces, layoutOf } from './codec.ts';

export const jsonl = (rows) =>
  typeof rows === 'string' ? rows : rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Writes rows, given as objects or as JSONL. `bytes` is undefined if they were refused. */
export async function write(layout, rows, { name = 'file', piece = 1 << 20, ...options } = {}) {
  const pieces = [];
  const source = () => inPieces(Buffer.from(jsonl(rows)), piece);
  const compiled = typeof layout === 'string' ? layoutOf(layout) : layout;
  const report = await writeRows(compiled, name, source, (bytes) => pieces.push(Buffer.from(bytes)), options);
  const bytes = report.errors ? undefined : Buffer.concat(pieces);
  return { bytes, text: bytes?.toString(), report, findings: report.findings };
}
