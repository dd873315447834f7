// The contracts that a service works by, and how it takes up changed ones.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Interface } from '../contract/interface/model.ts';
import { readyInterface } from '../engine/tables/ready.ts';
import { Failure } from '../finding/failure.ts';
import type { Context } from '../operations/context.ts';
import { type Fault, faultOf } from '../operations/exchange/pass.ts';
import { withEngine } from '../operations/premises/engine.ts';
import { openSchema } from '../operations/premises/store.ts';
import { SETTINGS_FILE } from '../workspace/folders.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface Edition {
  readonly workspace: Workspace;
  /** Those that can run, by name. */
  readonly interfaces: ReadonlyMap<string, Interface>;
  readonly mistakes: readonly Fault[];
}

const FOLDERS = ['layouts', 'interfaces', 'schema', 'reference', 'actions', 'reports', 'functions'];

/** Changes whenever one of the workspace's own files does. */
export function stampOf(directory: string): string {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const folders = FOLDERS.map((name) => join(directory, name)).filter(isFolder);
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  return [join(directory, SETTINGS_FILE), ...paths]
    .map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.size} ${stats?.ctimeMs}`;
    })
    .join('\n');
}

/**
 * Reads the context's workspace and fits it to the store. An interface with a mistake keeps its earlier version.
 * A mistake in waybill.yaml or in schema/ is thrown.
 */
export async function readEdition(context: Context, earlier?: Edition): Promise<Edition> {
  const { workspace } = context;
  const store = await openSchema(context);
  const interfaces = new Map<string, Interface>();
  const mistakes: Fault[] = [];
  for (const name of workspace.contracts.interfaceNames()) {
    try {
      const contract = workspace.contracts.interface(name);
      await withEngine(context, store, { kind: 'serve', dryRun: false }, (engine) => readyInterface(engine, contract));
      interfaces.set(name, contract);
    } catch (error) {
      if (!isMistake(error)) throw error;
      mistakes.push(faultOf({ task: 'read', interface: name }, error));
      const kept = earlier?.interfaces.get(name);
      if (kept) interfaces.set(name, workspace.contracts.keep(kept));
    }
  }
  return { workspace, interfaces, mistakes };
}

/** Any other error, such as a store that is down, may be gone at the next try. */
export const isMistake = (error: unknown): boolean => error instanceof Failure && error.kind !== 'outside';
