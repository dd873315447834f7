import * as z from 'zod';
import { operation } from '../../operations/operation.ts';
import { type Command, command } from '../command.ts';
import { type Commands, candidates } from '../completion/candidates.ts';
import { scripts } from '../completion/scripts.ts';

/** It is handed the list that it is in. */
export const completionCommand = (commands: Commands): Command =>
  command({
    operation: operation({
      summary: "Print the script with which a shell completes commands, options and interfaces' names.",
      role: 'viewer',
      input: z.strictObject({
        shell: z.enum(['bash', 'zsh', 'fish']).describe('the shell'),
        words: z.array(z.string()).default([]).describe('for the script: a command line to complete, after --'),
      }),
      run: async ({ shell, words }): Promise<{ lines: string[] }> => ({
        lines: words.length === 0 ? scripts[shell].split('\n') : await candidates(commands, words),
      }),
    }),
    positional: ['shell', 'words'],
    examples: [
      'source <(waybill completion bash)',
      'waybill completion zsh > "$fpath[1]/_waybill"',
      'waybill completion fish > ~/.config/fish/completions/waybill.fish',
    ],
    draw: ({ lines }) => lines,
  });
