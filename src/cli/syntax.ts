import { Argument, Option, Command as Parser } from 'commander';
import * as z from 'zod';
import type { Command } from './command.ts';
import { printable } from './terminal/line.ts';

/** With the options that every command takes. */
export function topParser(): Parser {
  return new Parser('waybill')
    .description('Checks, loads and writes the files that systems exchange, from one contract for each interface.')
    .option('-C, --workspace <dir>', 'the workspace (default: the nearest folder above that holds waybill.yaml)')
    .option('--env <name>', "use the store, endpoints and channels of one of waybill.yaml's environments")
    .option('--json', 'print the result as JSON')
    .option('--allow-code', "let layouts run the functions in their workspace's functions/ folder")
    .option('--now <time>', 'set the clock to this ISO time; the effects are real')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(text.replace(/[^\n]+/g, printable)) })
    .exitOverride();
}

const kebab = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function unwrapped(schema: z.core.$ZodType): z.core.$ZodType {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? unwrapped(schema.unwrap()) : schema;
}

/** A key of the input as it is written on the command line. */
export function spelling(command: Command, key: string): string {
  return command.positional.includes(key) ? kebab(key).toUpperCase() : `--${kebab(key)}`;
}

function argumentFor(key: string, schema: z.ZodType): Argument {
  const name = kebab(key) + (unwrapped(schema) instanceof z.ZodArray ? '...' : '');
  const argument = new Argument(schema.safeParse(undefined).success ? `[${name}]` : `<${name}>`, schema.description);
  return schema instanceof z.ZodEnum ? argument.choices(schema.options.map(String)) : argument;
}

function optionFor(key: string, schema: z.ZodType): Option {
  const inner = unwrapped(schema);
  if (inner instanceof z.ZodBoolean) return new Option(`--${kebab(key)}`, schema.description);
  const option = new Option(`--${kebab(key)} <${schema.meta()?.placeholder ?? kebab(key)}>`, schema.description);
  if (inner instanceof z.ZodEnum) option.choices(inner.options.map(String));
  if (inner instanceof z.ZodNumber) option.argParser(Number);
  if (inner instanceof z.ZodArray) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  const absent = schema.safeParse(undefined);
  return absent.success ? option.default(absent.data) : option.makeOptionMandatory();
}

/** Gives the parser a command's arguments, options and help, all from its operation's input schema. */
export function declare(parser: Parser, command: Command, act: (input: object) => Promise<void>): void {
  const { positional, operation, examples } = command;
  const shape: Record<string, z.ZodType> = operation.input.shape;
  for (const key of positional) parser.addArgument(argumentFor(key, shape[key]!));
  for (const [key, schema] of Object.entries(shape)) {
    if (!positional.includes(key)) parser.addOption(optionFor(key, schema));
  }
  parser
    .description(operation.summary)
    .addHelpText(
      'after',
      ['', examples.length > 1 ? 'Examples:' : 'Example:', ...examples.map((line) => `  ${line}`)].join('\n'),
    )
    .action(() => {
      const given = positional.map((key, index) => [key, parser.processedArgs[index]]);
      return act({ ...parser.opts(), ...Object.fromEntries(given) });
    });
}
