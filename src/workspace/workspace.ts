import { readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { WorkspaceSettings } from '../contract/workspace.ts';
import { Failure } from '../finding/failure.ts';
import { ContractCache } from './contract-cache.ts';
import { Contracts } from './contracts.ts';
import { enclosingWorkspace, filesIn, isFile, SETTINGS_FILE, shownPath, stemOf } from './folders.ts';
import { moduleLoader } from './modules.ts';
import { type Environment, withSecrets } from './secrets.ts';
import { inEnvironment, readSettings } from './settings.ts';
import { type StoreAddress, storeAddress } from './store-address.ts';

export interface Migration {
  /** The file's name, such as `001_views.sql`. */
  readonly name: string;
  readonly path: string;
  readonly text: string;
}

/** A folder of contracts. Nothing is read until it is asked for, and a folder with no waybill.yaml serves for `check`. */
export class Workspace {
  /** Absolute. */
  readonly directory: string;
  readonly contracts: Contracts;
  /** The one of waybill.yaml's `environments` that is in use, if any. */
  readonly env?: string;
  readonly #environment: Environment;
  #settings?: WorkspaceSettings;
  #migrations?: Migration[];

  /** With no directory, it is the nearest folder above the current one that holds waybill.yaml. */
  constructor(directory: string | undefined, environment: Environment, env?: string) {
    if (directory !== undefined && !statSync(directory).isDirectory()) {
      throw new Failure('usage', `${directory} is a file, and a workspace is a folder`);
    }
    this.directory = resolve(directory ?? enclosingWorkspace('.') ?? '.');
    this.contracts = new Contracts(
      this.directory,
      (path) => moduleLoader(path, environment),
      new ContractCache(environment),
    );
    this.#environment = environment;
    this.env = env;
  }

  path(...parts: string[]): string {
    return join(this.directory, ...parts);
  }

  exists(): boolean {
    return isFile(this.path(SETTINGS_FILE));
  }

  require(): void {
    if (this.exists()) return;
    const advice = 'Name a workspace with -C DIR, or make one with: waybill init DIR';
    throw new Failure('usage', `${this.directory} is not a workspace: it has no ${SETTINGS_FILE}\n${advice}`);
  }

  settings(): WorkspaceSettings {
    this.require();
    this.#settings ??= inEnvironment(readSettings(this.path(SETTINGS_FILE)), this.env);
    return this.#settings;
  }

  timeZone(): string {
    return this.exists() ? this.settings().time_zone : 'UTC';
  }

  /** Fills in a setting's `${…}`. The result may hold a secret: never show or keep it. */
  secret(text: string): string {
    return withSecrets(text, this.#environment, this.directory);
  }

  /** It may hold a password: never show or keep it. */
  storeAddress(): StoreAddress {
    const { store = '' } = this.settings();
    // A variable that was exported for production must not take a test there.
    const override = this.env === undefined ? this.#environment.WAYBILL_STORE : undefined;
    try {
      return storeAddress(override || this.secret(store) || this.statePath('store.duckdb'), this.directory);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const place = override ? 'WAYBILL_STORE' : `${shownPath(this.path(SETTINGS_FILE))}: store`;
      throw new Failure('usage', `${place}: ${error.message}`);
    }
  }

  /** Inside the folder that git ignores. Each environment has its own. */
  statePath(...parts: string[]): string {
    return this.path('.waybill', ...(this.env === undefined ? [] : ['environments', this.env]), ...parts);
  }

  archivePath(): string {
    return this.statePath('archive');
  }

  /** The files of schema/, in the order of their numbers. */
  migrations(): Migration[] {
    this.#migrations ??= filesIn(this.path('schema'), ['.sql']).map((path) => ({
      name: basename(path),
      path: shownPath(path),
      text: readFileSync(path, 'utf8').replace(/^\ufeff/, ''),
    }));
    return this.#migrations;
  }

  /** The files of reference/, each of which seeds the table of its name. */
  references(): { readonly table: string; readonly path: string }[] {
    return filesIn(this.path('reference'), ['.csv']).map((path) => ({ table: stemOf(path), path: shownPath(path) }));
  }
}
