// The commands as methods. They run the operations that the CLI runs, so the results are those of `--json`.
import type * as z from 'zod';
import type { Command } from '../cli/command.ts';
import { type Commands, commands } from '../cli/commands.ts';
import { Failure } from '../finding/failure.ts';
import { type Caller, Context, type Progress } from '../operations/context.ts';
import { type Operation, type Outcome, perform } from '../operations/operation.ts';
import { userName } from '../operations/premises/actor.ts';
import { Premises } from '../operations/premises/premises.ts';
import { asFailure } from '../operations/system-failure.ts';
import { objectsOf, type Plain, sql } from '../operations/tables/sql.ts';
import { allowingCode } from '../workspace/modules.ts';
import { Workspace as Folder } from '../workspace/workspace.ts';

export interface WorkspaceOptions {
  /** One of waybill.yaml's `environments`. */
  readonly env?: string;
  /** Fills `${…}` in waybill.yaml, in place of `process.env`. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
  /** An ISO time at which the clock stands. */
  readonly now?: string;
  /** Who is acting, for the audit trail. By default, the user who runs the process. */
  readonly actor?: string;
  /** Lets layouts run the functions in functions/. */
  readonly allowCode?: boolean;
  /** Asks work in hand to stop at its next safe point. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Hears what is no part of a result, such as why there is a wait. */
  readonly onNotice?: (message: string) => void;
}

/** These serve a terminal, or make a workspace of their own. `sql` has a method apart. */
const APART = ['init', 'serve', 'demo', 'completion', 'sql'] as const;

type CamelCase<Name> = Name extends `${infer Head}-${infer Rest}` ? `${Head}${Capitalize<CamelCase<Rest>>}` : Name;
type Method<Of> =
  Of extends Operation<infer Input, infer Result>
    ? (
        ...input: object extends z.input<Input> ? [input?: z.input<Input>] : [input: z.input<Input>]
      ) => Promise<Result & { readonly outcome: Outcome }>
    : never;
type Methods = {
  readonly [Name in Exclude<keyof Commands, (typeof APART)[number]> as CamelCase<Name>]: Method<
    Awaited<ReturnType<Commands[Name]>>['operation']
  >;
};

/** An open workspace, with a method for each command. Refused data is an `outcome`; work that cannot run throws a `Failure`. */
export interface Workspace extends Methods {
  sql(input: z.input<typeof sql.input>): Promise<Record<string, Plain>[]>;
  /** Waits for the work in hand, then lets go of the store and the endpoints. */
  close(): Promise<void>;
}

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

/** A program owns its workspace, as whoever runs the CLI does. */
function callerOf(directory: string, options: WorkspaceOptions): Caller {
  const { env, now, signal, environment = process.env } = options;
  return {
    directory,
    env,
    now,
    signal,
    environment: options.allowCode ? allowingCode(environment) : environment,
    actor: options.actor ?? userName(),
    role: 'admin',
    progress: options.onProgress ?? (() => {}),
    notice: options.onNotice ?? (() => {}),
    output: () => Promise.reject(new Failure('usage', 'this writes a file, so give `out` its path')),
    outputIsShown: false,
  };
}

export function open(directory: string, options: WorkspaceOptions): Workspace {
  const caller = callerOf(directory, options);
  const workspace = new Folder(directory, caller.environment, caller.env);
  workspace.settings();
  const premises = new Premises();
  const running = new Set<Promise<unknown>>();
  let closed = false;

  async function inContext<T>(use: (context: Context) => Promise<T>): Promise<T> {
    const context = new Context(caller, { premises, workspace });
    try {
      return await use(context);
    } catch (error) {
      throw asFailure(error) ?? error;
    } finally {
      await context.close();
    }
  }

  function begin<T>(use: (context: Context) => Promise<T>): Promise<T> {
    if (closed) return Promise.reject(new Failure('usage', 'the workspace is closed'));
    const work = inContext(use);
    running.add(work);
    return work.finally(() => running.delete(work));
  }

  const methodOf =
    (load: () => Promise<Command>) =>
    (input = {}) =>
      begin(async (context) => {
        const { operation } = await load();
        const result = await perform(operation, input, context);
        return { ...JSON.parse(JSON.stringify(result)), outcome: operation.outcome?.(result) ?? 'well' };
      });

  const methods = Object.entries(commands)
    .filter(([name]) => !APART.some((apart) => apart === name))
    .map(([name, load]) => [camelCase(name), methodOf(load)]);
  return {
    ...(Object.fromEntries(methods) as Methods),
    sql: (input) =>
      begin(async (context) => {
        const pages = [];
        for await (const page of await perform(sql, input, context)) pages.push(objectsOf(page));
        return pages.flat();
      }),
    async close() {
      closed = true;
      await Promise.allSettled(running);
      await premises.close();
    },
  };
}
