import { type Caller, Context } from '../operations/context.ts';
import { perform } from '../operations/operation.ts';
import { userName } from '../operations/premises/actor.ts';
import { allowingCode } from '../workspace/modules.ts';
import type { Command } from './command.ts';
import { exitStatuses, isClosedPipe, reportError } from './report.ts';
import { spelling } from './syntax.ts';
import { jsonText } from './terminal/json.ts';
import { lineText, printableStream } from './terminal/line.ts';
import { ProgressBar } from './terminal/progress-bar.ts';
import { print, screenOf, send } from './terminal/screen.ts';

export interface GlobalOptions {
  readonly workspace?: string;
  readonly json?: boolean;
  readonly now?: string;
  readonly env?: string;
  readonly allowCode?: boolean;
}

/** Runs a command, prints its result or its error, and gives the exit status. */
export async function execute(command: Command, input: object, options: GlobalOptions): Promise<number> {
  const { stdout, stderr } = process;
  const bar = new ProgressBar(stderr);
  const shown = printableStream();
  let streamed = false;
  let status = exitStatuses.well;
  const caller: Caller = {
    directory: options.workspace,
    now: options.now,
    env: options.env,
    environment: options.allowCode ? allowingCode(process.env) : process.env,
    actor: userName(),
    role: 'admin',
    // A bar would be torn by rows that scroll past on the same terminal.
    progress: (progress) => (streamed && stdout.isTTY ? undefined : bar.show(progress)),
    notice: (message) => {
      bar.clear();
      stderr.write(`${lineText(message, false)}\n`);
    },
    output: (bytes) => {
      streamed = true;
      if (stdout.isTTY) bar.clear();
      return send(stdout, stdout.isTTY ? shown(bytes) : bytes);
    },
    outputIsShown: stdout.isTTY === true,
  };
  const json = options.json === true;
  let context: Context | undefined;
  try {
    context = new Context(caller);
    const result = await perform(command.operation, input, context, (key) => spelling(command, key));
    status = exitStatuses[command.operation.outcome?.(result) ?? 'well'];
    if ('pages' in command) {
      for await (const lines of command.pages(result, screenOf(stdout), json)) {
        streamed = true;
        await print(stdout, () => lines);
      }
    }
    // Before printing, so that a slow reader does not keep the store from other commands.
    await context.close();
    bar.clear();
    if ('draw' in command) {
      // Where stdout has carried a file's contents, anything more would become part of that file.
      const stream = streamed ? stderr : stdout;
      await (json ? send(stream, jsonText(result)) : print(stream, (screen) => command.draw(result, screen)));
    }
    return status;
  } catch (error) {
    // The first error is the cause, and one in closing most likely its effect.
    await Promise.allSettled([context?.close()]);
    bar.clear();
    return isClosedPipe(error) ? status : reportError(error, json && !streamed);
  }
}
