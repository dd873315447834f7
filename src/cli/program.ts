import { CommanderError } from 'commander';
import { packageVersion } from '../workspace/package.ts';
import { commands } from './commands.ts';
import { execute, type GlobalOptions } from './execute.ts';
import { exitStatuses } from './report.ts';
import { declare, topParser } from './syntax.ts';
import { jsonText } from './terminal/json.ts';

const epilogue = `
Exit status:
  0  all is well, or there was nothing to do
  1  data was refused or held, in whole or in part
  2  wrong usage, or a mistake in a contract
  3  a fault outside Waybill, worth retrying

Example:
  waybill init payments && cd payments && waybill load payments samples/*`;

/** The one command that the arguments name, or all of them for help and for suggestions. */
function namesToLoad(argv: readonly string[]): string[] {
  const [name] = topParser().parseOptions([...argv]).operands;
  return name !== undefined && Object.hasOwn(commands, name) ? [name] : Object.keys(commands);
}

/** Runs a command line, and gives its exit status. */
export async function runProgram(argv: readonly string[]): Promise<number> {
  const program = topParser().version(packageVersion()).addHelpText('after', epilogue);
  let status = exitStatuses.well;
  try {
    for (const name of namesToLoad(argv)) {
      const command = await commands[name]!();
      const parser = program.command(name).showHelpAfterError(`Run "waybill ${name} --help" for its usage.`);
      declare(parser, command, async (input) => {
        status = await execute(command, input, program.opts<GlobalOptions>());
      });
    }
    await program.parseAsync(argv, { from: 'user' });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return exitStatuses.well;
    const message = error.code === 'commander.help' ? 'a command is needed' : error.message.replace(/^error: /, '');
    if (argv.includes('--json')) process.stdout.write(jsonText({ error: { kind: 'usage', message } }));
    return exitStatuses.usage;
  }
}
