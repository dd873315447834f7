import { init } from '../../operations/contracts/init.ts';
import { command } from '../command.ts';
import { styled } from '../terminal/line.ts';

const shellWord = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export const initCommand = command({
  operation: init,
  positional: ['dir'],
  examples: ['waybill init payments', 'waybill init trial --example horizon-mi'],
  draw({ directory, interfaces, files }) {
    const uses =
      interfaces.length === 1 ? ['check', 'load'].map((verb) => `waybill ${verb} ${interfaces[0]} samples/*`) : [];
    const steps = [`cd ${shellWord(directory)}`, ...(uses.length > 0 ? uses : ['waybill lint'])];
    return [
      `Made a workspace in ${directory}:`,
      ...files.filter((path) => !path.startsWith('.')).map((path) => styled(`  ${path}`, 'dim')),
      '',
      'Next:',
      ...steps.map((step) => `  ${step}`),
    ];
  },
});
