// From the rows that were due on a day to the files that reached their receiver.
import type { MessageType } from '../../contract/send/model.ts';
import { countOf, type FileEntry } from '../../store/ledger/files.ts';
import { type Account, type Amount, plus, Statement } from './statement.ts';

const unreached: Readonly<Record<string, string>> = {
  pending: 'Not yet delivered',
  unknown: 'Not known to have been delivered',
  refused: 'Refused by the receiver',
  ignored: 'Cancelled',
};

export function outboundAccount(message: MessageType, files: readonly FileEntry[]): Account {
  const record = message.layout.records[message.record]!.name;
  const statement = new Statement([]);
  const linesOf = (file: FileEntry) => file.tally.filter((line) => line.record === record);
  for (const file of files) {
    statement.enter('total', 'source', `Due in ${message.due.table}`, statement.counted(countOf(linesOf(file))), [
      file.id,
    ]);
    for (const { outcome, reason, count } of linesOf(file).filter((line) => line.outcome !== 'loaded'))
      statement.enter(
        'difference',
        outcome === 'rejected' ? 'withheld' : 'ignored',
        reason ?? outcome,
        statement.counted(count),
        [file.id],
      );
  }
  const held = (file: FileEntry): Amount => statement.counted(countOf(linesOf(file), 'loaded'));
  for (const file of files) statement.enter('total', 'file', "In the day's files", held(file), [file.id]);
  let delivered = statement.counted(0);
  for (const file of files) {
    const label = unreached[file.status];
    if (label)
      statement.enter('difference', file.status === 'ignored' ? 'cancelled' : file.status, label, held(file), [
        file.id,
      ]);
    else delivered = plus(delivered, held(file));
  }
  statement.enter('total', 'target', 'Delivered', delivered);
  return { record, table: message.due.table, statement, balanced: true };
}
