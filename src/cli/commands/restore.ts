import { counted, grouped } from '../../finding/quantity.ts';
import { restore } from '../../operations/upkeep/restore.ts';
import { command } from '../command.ts';
import { drawWarning } from '../terminal/diagnostic.ts';
import type { Line } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable, titled } from '../terminal/table.ts';
import { secondText } from '../terminal/time.ts';

type Restored = Awaited<ReturnType<typeof restore.run>>;

const LISTED = 50;

function drawSent({ sent_since, copies }: Restored, screen: Screen): Line[] {
  const columns = titled(['sent since (UTC)', 'interface', 'file', 'name', 'in the ledger']);
  const rows = sent_since
    .slice(0, LISTED)
    .map((one) => [secondText(one.at), one.interface, String(one.file), one.name, one.known ? 'yes' : 'no']);
  const more = sent_since.length > LISTED ? [`And ${grouped(sent_since.length - LISTED)} more.`] : [];
  return [...drawTable(columns, rows, screen), ...more, `The list and the files are in ${copies}`];
}

function drawSending(restored: Restored, screen: Screen): Line[] {
  const { paused, witnessed, sent_since, doubted } = restored;
  if (paused.length === 0) return [];
  const steps = [
    doubted.length > 0 &&
      `Settle the ${counted(doubted.length, 'file')} that \`waybill files --status unknown\` lists: waybill resolve ID --as delivered, or --as pending`,
    ...paused.map((name) => `waybill resume ${name}`),
    (!witnessed || sent_since.some(({ known }) => !known)) &&
      'Files that are then made of rows or days which may have gone stop as `unknown`. Settle each with `waybill resolve`.',
  ];
  return [
    '',
    ...(sent_since.length > 0 ? drawSent(restored, screen) : []),
    ...(witnessed && sent_since.length === 0 ? ['The archive shows that nothing was sent since the backup.'] : []),
    ...(witnessed
      ? []
      : [drawWarning('this archive is a copy, and cannot show all that was sent since. Ask each receiver.')]),
    '',
    'Sending is paused. Next:',
    ...steps.filter(Boolean).map((step, at) => `  ${at + 1}. ${step}`),
  ];
}

export const restoreCommand = command({
  operation: restore,
  positional: ['backup'],
  examples: [
    'waybill restore /mnt/backups/payments',
    'WAYBILL_STORE=postgres://waybill@localhost/finance waybill restore /mnt/backups/payments',
  ],
  draw(restored, screen) {
    const { rows, tables, taken_at, into, archive, archived_in, left_out, as_text } = restored;
    return [
      `Restored ${counted(rows, 'row')} of ${counted(tables, 'table')}, as they were at ${taken_at}, into ${into}`,
      `Copied ${counted(archive.copied, 'file')} into the archive.`,
      ...(archive.lacking > 0
        ? [
            drawWarning(
              `the archive lacks ${counted(archive.lacking, 'file')}, which \`waybill verify\` names. It was in ${archived_in}`,
            ),
          ]
        : []),
      ...left_out.map(({ what, reason }) => drawWarning(`the ${what} was left out: ${reason}`)),
      ...as_text.map((column) => drawWarning(`${column} is now text, since this store lacks its type`)),
      ...drawSending(restored, screen),
    ];
  },
});
