import { basename } from 'node:path';
import { counted } from '../../finding/quantity.ts';
import { write } from '../../operations/files/write.ts';
import { command } from '../command.ts';
import { drawFiles, recordCount } from '../terminal/files.ts';
import { styled } from '../terminal/line.ts';

export const writeCommand = command({
  operation: write,
  positional: ['contract', 'rows'],
  examples: [
    'waybill write nacha payroll.jsonl --out payroll.ach',
    'waybill write payments monday.jsonl --out outbox/ --set sequence=2',
  ],
  draw({ files, output }, screen) {
    if (!output) return [...drawFiles(files, screen), styled('Nothing was written.', 'red', 'bold')];
    const warnings = files[0]!.findings.length ? drawFiles(files, screen) : [];
    if (output.path === null) return warnings;
    const rename =
      output.name === null || output.name === basename(output.path)
        ? ''
        : `; by its layout it must be named ${output.name}`;
    return [...warnings, `Wrote ${counted(recordCount(files[0]!), 'record')} to ${output.path}${rename}`];
  },
});
