import type { Packed } from './unpack.ts';

/** Where an archive's files lie: a folder or a bucket. A name is a path with `/` in it. */
export interface Vault {
  /** Fit to be shown. */
  readonly place: string;
  /** A folder of this machine in which to write a file that is to be kept. It exists when this resolves. */
  staging(): Promise<string>;
  /** Takes in a staged file, whole and durably, over any of that name. */
  keep(staged: string, name: string): Promise<void>;
  has(name: string): Promise<boolean>;
  open(name: string): Promise<Packed & { close(): Promise<void> }>;
  /** The full names of the files under a folder, at any depth. */
  list(folder: string): Promise<string[]>;
  /** A file that is not there is no fault. */
  remove(name: string): Promise<void>;
}
