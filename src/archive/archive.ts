// The seam between the engine and the original bytes of its files. `archiveIn` in shelf.ts gives one.
import type { Source } from '../reading/source.ts';

/** A file's bytes, known by their hash. */
export interface Content {
  /** SHA-256, in lower-case hexadecimal. */
  readonly hash: string;
  readonly size: number;
}

export interface Digest extends Content {
  /**
   * Throws a `Failure('outside')` if the source has changed since it began to be read. Whoever reads the source
   * a second time, to load it, calls this afterwards and before committing. It also guards removing a source.
   */
  assertUnchanged(): Promise<void>;
}

export interface DigestOptions {
  readonly signal?: AbortSignal;
}

/** From `start` up to but not including `end`. */
export interface Range {
  readonly start: number;
  readonly end?: number;
}

/** Small records that the archive keeps by name. A name is a path with `/` in it, and is written once. */
export interface Notes {
  /** It is whole and durable when this resolves. */
  write(name: string, bytes: Uint8Array): Promise<void>;
  read(name: string): Promise<Buffer>;
  /** The full names of all that are under a folder, at any depth, sorted. */
  list(folder: string): Promise<string[]>;
  remove(name: string): Promise<void>;
}

export interface Archive extends Shelf {
  /** Stores many small contents at about the cost of one. `contentOf` in bundles.ts serves for dry runs. */
  putMany(contents: readonly Uint8Array[]): Promise<Content[]>;
  /** Removes each bundle that `isSpent`, given its members. `remove` alone leaves a member in its bundle. */
  removeBundles(isSpent: (hashes: string[]) => Promise<boolean>): Promise<void>;
}

/** An archive that stores each content apart. `withBundles` in bundles.ts adds the rest. */
export interface Shelf {
  readonly notes: Notes;
  /**
   * Hashes and stores a source in one pass, compressing off the main thread. The bytes are on disk when this resolves.
   * `digest` in digest.ts gives the same result and stores nothing, for dry runs.
   */
  put(source: Source, options?: DigestOptions): Promise<Digest>;
  has(hash: string): Promise<boolean>;
  /** Some of the bytes, or all of them. Damage is a `Failure('outside')`. */
  read(hash: string, range?: Range): AsyncIterable<Uint8Array>;
  /** One that is not there is no fault. */
  remove(hash: string): Promise<void>;
  /** Removes the half-written files that dead processes left. */
  tidy(): Promise<void>;
}
