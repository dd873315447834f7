import { readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { DEFAULT_STORE, type WorkspaceSettings } from '../contract/workspace.ts';
import { Failure } from '../finding/failure.ts';
import { Contracts } from './contracts.ts';
import { enclosingWorkspace, filesIn, isFile, SETTINGS_FILE, shownPath, stemOf } from './folders.ts';
import { type Environment, withSecrets } from './secrets.ts';
import { readSettings } from './settings.ts';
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
  readonly #environment: Environment;
  #settings?: WorkspaceSettings;

  /** With no directory, it is the nearest folder above the current one that holds waybill.yaml. */
  constructor(directory: string | undefined, environment: Environment) {
    if (directory !== undefined && !statSync(directory).isDirectory()) {
      throw new Failure('usage', `${directory} is a file, and a workspace is a folder`);
    }
    this.directory = resolve(directory ?? enclosingWorkspace('.') ?? '.');
    this.contracts = new Contracts(this.directory);
    this.#environment = environment;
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
    this.#settings ??= readSettings(this.path(SETTINGS_FILE));
    return this.#settings;
  }

  timeZone(): string {
    return this.exists() ? this.settings().time_zone : 'UTC';
  }

  /** It may hold a password: never show or keep it. */
  storeAddress(): StoreAddress {
    const { store } = this.settings();
    const override = this.#environment.WAYBILL_STORE;
    try {
      return storeAddress(
        override || withSecrets(store, this.#environment, this.directory) || DEFAULT_STORE,
        this.directory,
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const place = override ? 'WAYBILL_STORE' : `${shownPath(this.path(SETTINGS_FILE))}: store`;
      throw new Failure('usage', `${place}: ${error.message}`);
    }
  }

  archivePath(): string {
    return this.path('.waybill', 'archive');
  }

  /** The files of schema/, in the order of their numbers. */
  migrations(): Migration[] {
    return filesIn(this.path('schema'), ['.sql']).map((path) => ({
      name: basename(path),
      path: shownPath(path),
      text: readFileSync(path, 'utf8').replace(/^\ufeff/, ''),
    }));
  }

  /** The files of reference/, each of which seeds the table of its name. */
  references(): { readonly table: string; readonly path: string }[] {
    return filesIn(this.path('reference'), ['.csv']).map((path) => ({ table: stemOf(path), path: shownPath(path) }));
  }
}
