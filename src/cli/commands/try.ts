import { tryFiles } from '../../operations/exchange/try.ts';
import { command } from '../command.ts';
import { drawFiles } from '../terminal/files.ts';
import { styled } from '../terminal/line.ts';

export const tryCommand = command({
  operation: tryFiles,
  positional: ['interface', 'files'],
  examples: ['waybill try payments inbox/today.pay'],
  draw: ({ files }, screen) => [...drawFiles(files, screen), styled('Nothing was loaded.', 'dim')],
});
