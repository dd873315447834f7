import { counted, sizeText } from '../../finding/quantity.ts';
import { backup } from '../../operations/upkeep/backup.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';

export const backupCommand = command({
  operation: backup,
  positional: ['folder'],
  examples: ['waybill backup /mnt/backups/payments'],
  draw: ({ path, tables, rows, bytes, archive, problems }) => [
    `Saved ${counted(rows, 'row')} of ${counted(tables, 'table')} (${sizeText(bytes)}) in ${path}`,
    archive.included
      ? `Copied ${counted(archive.copied, 'new file')} from the archive.`
      : `The archive is not in the backup. A restore needs ${archive.place}`,
    ...problems.map((problem) => [styled('fault', 'red', 'bold'), `: ${problem}`]),
  ],
});
