import { check } from '../../operations/files/check.ts';
import { command } from '../command.ts';
import { drawFiles } from '../terminal/files.ts';

export const checkCommand = command({
  operation: check,
  positional: ['contract', 'files'],
  examples: ['waybill check payments inbox/*.pay', 'waybill check nacha payroll.ach --json'],
  draw: ({ files }, screen) => drawFiles(files, screen),
});
