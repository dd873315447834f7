// From the rows that were due on a day to the files that reached their receiver.
import type { MessageType } from '../../contract/send/model.ts';
import { add, type Exact, parseDecimal } from '../../expression/exact.ts';
import { type Balance, countOf, type FileEntry } from '../../store/ledger/files.ts';
import { type Account, type Amount, type Measure, plus, Statement } from './statement.ts';

export interface Sendings {
  readonly message: MessageType;
  readonly files: readonly FileEntry[];
  /** Whether each sending is the whole day afresh, so that only the last counts. */
  readonly daily: boolean;
  /** Whether the source no longer holds what was sent. */
  readonly changed: boolean;
  /** The source's columns that must not be summed. */
  readonly sensitive: ReadonlySet<string>;
}

const unreached: Readonly<Record<string, readonly [name: string, label: string]>> = {
  pending: ['pending', 'Not yet delivered'],
  unknown: ['unknown', 'Not known to have been delivered'],
  refused: ['refused', 'Refused by the receiver'],
  ignored: ['cancelled', 'Cancelled'],
};

function measuresOf(files: readonly FileEntry[], sensitive: ReadonlySet<string>): Measure[] {
  const scales = new Map<string, number>();
  for (const { name, total, parts } of files.flatMap((file) => file.balances)) {
    const decimals = [total, ...parts.map((part) => part.total)].map((text) => text.split('.')[1]?.length ?? 0);
    if (!sensitive.has(name)) scales.set(name, Math.max(scales.get(name) ?? 0, ...decimals));
  }
  return [...scales].map(([name, scale]) => ({ name, scale }));
}

export function outboundAccount({ message, files: all, daily, changed, sensitive }: Sendings): Account {
  const record = message.layout.records[message.record]!.name;
  const files = all.filter(({ batch_id }) => !daily || batch_id === all.at(-1)!.batch_id);
  const statement = new Statement(measuresOf(files, sensitive));
  const linesOf = (file: FileEntry) => file.tally.filter((line) => line.record === record);
  const amountOf = (file: FileEntry, count: number, pick: (balance: Balance) => Balance['parts']): Amount => ({
    count,
    sums: statement.measures.map(({ name, scale }) => {
      const balance = file.balances.find((one) => one.name === name);
      return balance ? pick(balance).reduce<Exact>((sum, { total }) => add(sum, parseDecimal(total, scale)!), 0) : null;
    }),
  });
  const held = (file: FileEntry): Amount =>
    amountOf(file, countOf(linesOf(file), 'loaded'), ({ parts }) => parts.slice(0, 1));

  for (const file of files) {
    const due = amountOf(file, countOf(linesOf(file)), (balance) => [balance]);
    statement.enter('total', 'source', `Due in ${message.due.table}`, due, [file.id]);
    for (const outcome of ['rejected', 'ignored'] as const) {
      const lines = linesOf(file).filter((line) => line.outcome === outcome);
      for (const label of new Set(lines.map(({ reason = outcome }) => reason))) {
        const count = countOf(lines.filter(({ reason }) => reason === label));
        const amount = amountOf(file, count, ({ parts }) => parts.filter(({ name }) => name === label));
        statement.enter('difference', label, label[0]!.toUpperCase() + label.slice(1), amount, [file.id]);
      }
    }
  }
  const none = statement.counted(0);
  if (changed) statement.enter('difference', 'changed-outside', 'The source has changed since it was sent', none);
  for (const { id } of all.filter((file) => !files.includes(file)))
    statement.enter('difference', 'superseded', 'Earlier sendings of the day, not counted', none, [id]);
  for (const file of files) statement.enter('total', 'file', "In the day's files", held(file), [file.id]);
  let delivered = none;
  for (const file of files) {
    const why = unreached[file.status];
    if (why) statement.enter('difference', ...why, held(file), [file.id]);
    else delivered = plus(delivered, held(file));
  }
  statement.enter('total', 'target', 'Delivered', delivered);
  return { record, table: message.due.table, statement, balanced: !changed };
}
