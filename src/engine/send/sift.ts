// Writes an outbox's files, and sifts out the rows that cannot go.
import type { MessageType } from '../../contract/send/model.ts';
import { type DueRow, describeRows } from '../../extract/describe.ts';
import type { Staged } from '../../extract/stage.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Holds } from './holds.ts';
import type { Maker } from './maker.ts';

async function rowsByFile({ due }: Staged, message: MessageType): Promise<Map<number, DueRow[]>> {
  const files = new Map<number, DueRow[]>();
  for (const row of await describeRows(due, message)) {
    if (!files.has(row.file)) files.set(row.file, []);
    files.get(row.file)!.push(row);
  }
  return files;
}

/** Why each row cannot be written. An error that blames no one row is every row's. */
function reasonsOf(errors: readonly Finding[], rows: readonly DueRow[]): Map<number, string[]> {
  const reasons = new Map<number, string[]>();
  const blamed = errors.filter(({ line }) => line);
  for (const { line, message } of blamed) reasons.set(line!, [...(reasons.get(line!) ?? []).slice(0, 3), message]);
  const general = errors.map(({ message }) => message);
  return blamed.length > 0 ? reasons : new Map(rows.map(({ number }) => [number, general]));
}

/** Writes each file with the rows that can go, and gives the numbers of those that cannot. */
export async function writeAll(maker: Maker, staged: Staged, message: MessageType, holds: Holds): Promise<Set<number>> {
  const skipped = new Set<number>();
  // The rows are described only once something is wrong.
  let described = holds.any || message.rules.length > 0 ? await rowsByFile(staged, message) : undefined;
  const sift = (file: number, reasons: ReadonlyMap<number, string[]>): DueRow[] =>
    (described!.get(file) ?? []).filter((row) => {
      if (skipped.has(row.number)) return false;
      const why = row.why === null ? reasons.get(row.number) : [row.why];
      const waits = holds.stops(row);
      if (why && !waits) holds.hold(message.name, row, why);
      if (why || waits) skipped.add(row.number);
      return !skipped.has(row.number);
    });
  let sifted = 0;
  // A file whose only row broke a rule is never in hand.
  const siftUpTo = (file: number): void => {
    while (described && ++sifted < file) sift(sifted, new Map());
    sifted = file;
  };
  for await (const file of maker.files()) {
    siftUpTo(file);
    for (let rows = described && sift(file, new Map()); rows?.length !== 0; ) {
      const errors = await maker.write(skipped, 'each');
      if (errors.length === 0) break;
      described ??= await rowsByFile(staged, message);
      rows = sift(file, reasonsOf(errors, described.get(file)!));
    }
  }
  siftUpTo(staged.files.count + 1);
  return skipped;
}
