// A store is set up once, and each case gets a copy.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import type { StoreAddress } from '../../workspace/store-address.ts';
import { Context } from '../context.ts';
import { Premises } from '../premises/premises.ts';
import { openReadyStore } from '../premises/store.ts';
import { Sandbox } from './sandbox.ts';

/** Makes a copy for the case that has this folder. */
export type CopyStore = (root: string) => Promise<{ readonly address: StoreAddress; drop?(): Promise<void> }>;

async function setUp(context: Context, root: string, address: StoreAddress): Promise<void> {
  const premises = new Premises();
  const inner = new Context(context.caller, { premises, workspace: new Sandbox(context, root, address) });
  try {
    await openReadyStore(inner);
  } finally {
    await inner.close();
    await premises.close();
  }
}

export async function duckdbCopies(context: Context): Promise<CopyStore> {
  const folder = context.scratch.folder();
  const model = join(folder, 'store.duckdb');
  await setUp(context, folder, { kind: 'duckdb', path: model });
  return async (root) => {
    const path = join(root, 'store.duckdb');
    await copyFile(model, path);
    return { address: { kind: 'duckdb', path } };
  };
}

export async function postgresCopies(context: Context, written: string): Promise<CopyStore> {
  const url = context.workspace.secret(written);
  if (!/^postgres(ql)?:\/\//.test(url))
    throw new Failure('usage', '--postgres: expected a URL that starts with postgres://');
  const { throwawayDatabase } = await import('../../store/postgres/throwaway.ts');
  const model = await throwawayDatabase(url);
  context.defer(model.drop);
  await setUp(context, context.scratch.folder(), { kind: 'postgres', url: model.url });
  return async () => {
    const copy = await throwawayDatabase(url, model);
    return { address: { kind: 'postgres', url: copy.url }, drop: copy.drop };
  };
}
