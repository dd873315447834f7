// The seam between the engine and the original bytes of its files. `openArchive` in folder.ts gives one.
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

export interface Archive {
  /**
   * Hashes and stores a source in one pass, compressing off the main thread. The bytes are on disk when this resolves.
   * `digest` in digest.ts gives the same result and stores nothing, for dry runs.
   */
  put(source: Source, options?: DigestOptions): Promise<Digest>;
  has(hash: string): Promise<boolean>;
  /** The bytes from `start` up to but not including `end`, or all of them. Damage is a `Failure('outside')`. */
  read(hash: string, range?: { readonly start: number; readonly end?: number }): AsyncIterable<Uint8Array>;
}
