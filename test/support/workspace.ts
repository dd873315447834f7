// A workspace on either store, whose commands run in this process.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { Context } from '../../src/operations/context.ts';
import { perform } from '../../src/operations/operation.ts';
import { Premises } from '../../src/operations/premises/premises.ts';
import { openReadyStore } from '../../src/operations/premises/store.ts';
import { workspaceReader } from './compiled.ts';
import { copyExample, type Prepared, preparedStore } from './prepared.ts';
import { freshDatabase, freshFolder, type StoreKind } from './stores.ts';

/** `files` are written over a copy of `example`, if one is named. Call it inside a test. */
export async function workspaceWith(kind: StoreKind, files: Record<string, string> = {}, example?: string) {
  const isAsShipped = !Object.keys(files).some((path) => /^(schema|reference|layouts)\//.test(path));
  return workspaceOn(kind, await preparedStore(kind, isAsShipped ? example : undefined), files, example);
}

/** The same on a store that has nothing in it, not even a ledger. */
export const bareWorkspace = (kind: StoreKind, files: Record<string, string> = {}) => workspaceOn(kind, {}, files);

async function workspaceOn(kind: StoreKind, store: Prepared, files: Record<string, string>, example?: string) {
  const directory = freshFolder();
  const environment = kind === 'postgres' ? { WAYBILL_STORE: await freshDatabase(store.url) } : {};
  const output: Buffer[] = [];
  const premises = new Premises();
  const readWorkspace = workspaceReader(directory, environment);
  onTestFinished(() => premises.close());

  function write(path, contents) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), contents);
    return join(directory, path);
  }

  async function inContext({ now, onProgress, role = 'admin', env }, use) {
    const caller = {
      directory,
      environment,
      now,
      actor: 'tester',
      role,
      env,
      progress: () => onProgress?.(),
      notice() {},
      output: async (bytes) => void output.push(Buffer.from(bytes)),
      outputIsShown: false,
    };
    const context = new Context(caller, env ? undefined : { premises, workspace: readWorkspace() });
    return use(context).finally(() => context.close());
  }

  /** The command's result as `--json` prints it, with its `outcome`. `now` and `onProgress` are the caller's. */
  async function run(name, { now, onProgress, role, env, ...input } = {}) {
    const { operation } = await commands[name]();
    const result = await inContext({ now, onProgress, role, env }, (context) => perform(operation, input, context));
    return { ...JSON.parse(JSON.stringify(result)), outcome: operation.outcome?.(result) ?? 'well' };
  }

  /** Writes the files, by name, into inbox/, and loads them as one batch. */
  const load = (name, contents, options = {}) =>
    run('load', {
      interface: name,
      files: Object.entries(contents).map(([file, text]) => write(`inbox/${file}`, text)),
      ...options,
    });

  /** Any SQL, run as another application would run it. */
  const query = (sql) =>
    inContext({}, async (context) =>
      (await openReadyStore(context)).transaction((transaction) => transaction.query(sql)),
    );

  if (store.bytes) write('.waybill/store.duckdb', store.bytes);
  if (example) copyExample(example, directory);
  else write('waybill.yaml', 'time_zone: UTC\n');
  for (const [path, contents] of Object.entries(files)) write(path, contents);
  return {
    directory,
    environment,
    write,
    run,
    inContext,
    /** Lets go of the store and the endpoints, which stay open between commands. Call it before spawning the CLI. */
    release: () => premises.close(),
    load,
    query,
    /** The result of loading one file. */
    loadOne: async (name, file, text, options = {}) => (await load(name, { [file]: text }, options)).files[0],
    /** A query's rows, each as a list of values. */
    rows: async (sql) => (await query(sql)).map(Object.values),
    statuses: async () => (await run('files')).files.map((file) => file.status),
    /** What commands have written to their own output since this was last asked. */
    output: () => Buffer.concat(output.splice(0)).toString(),
  };
}

/** Each finding as `LINE CODE`. */
export const marks = (file) => file.findings.map(({ line, code }) => `${line ?? 'file'} ${code}`);
