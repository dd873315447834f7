import { userInfo } from 'node:os';
import { type Caller, Context } from '../operations/context.ts';
import { perform } from '../operations/operation.ts';
import type { Command } from './command.ts';
import { exitStatuses, isClosedPipe, jsonText, reportError } from './report.ts';
import { spelling } from './syntax.ts';
import { lineText, printable } from './terminal/line.ts';
import { ProgressBar } from './terminal/progress-bar.ts';
import { print, send } from './terminal/screen.ts';

export interface GlobalOptions {
  readonly workspace?: string;
  readonly json?: boolean;
  readonly now?: string;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no account.
    return `uid ${process.getuid?.()}`;
  }
}

function printableBytes(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/[^\r\n]+|\r(?!\n)/g, printable);
}

/** Runs a command, prints its result or its error, and gives the exit status. */
export async function execute(command: Command, input: object, options: GlobalOptions): Promise<number> {
  const { stdout, stderr } = process;
  const bar = new ProgressBar(stderr);
  let streamed = false;
  let status = exitStatuses.well;
  const caller: Caller = {
    directory: options.workspace,
    now: options.now,
    environment: process.env,
    actor: userName(),
    // A bar would be torn by rows that scroll past on the same terminal.
    progress: (progress) => (streamed && stdout.isTTY ? undefined : bar.show(progress)),
    notice: (message) => {
      bar.clear();
      stderr.write(`${lineText(message, false)}\n`);
    },
    output: (bytes) => {
      streamed = true;
      if (stdout.isTTY) bar.clear();
      return send(stdout, stdout.isTTY ? printableBytes(bytes) : bytes);
    },
    outputIsShown: stdout.isTTY === true,
  };
  try {
    const context = new Context(caller);
    const result = await perform(command.operation, input, context, (key) => spelling(command, key)).finally(() => {
      bar.clear();
      return context.close();
    });
    status = exitStatuses[command.operation.outcome?.(result) ?? 'well'];
    // Where stdout has carried a file's contents, anything more would become part of that file.
    const stream = streamed ? stderr : stdout;
    if (options.json) await send(stream, jsonText(result));
    else await print(stream, (screen) => command.draw(result, screen));
    return status;
  } catch (error) {
    return isClosedPipe(error) ? status : reportError(error, options.json === true && !streamed);
  }
}
