// What each back end provides. guarded.ts adds the rest of a transport: safe names, retries and wording.
import type { Draft, Entry, InBulk } from './transport.ts';

export type Chunks = AsyncIterable<Uint8Array>;

/** One connection to one folder. It times out its own calls, and is given only plain names. */
export interface Session extends Partial<InBulk> {
  /** Whether it is known to be of no more use. */
  readonly closed: boolean;
  /** Fails if the connection has been lost. */
  ping(): Promise<void>;
  /** In pages, with null for each entry that is not a file, so that an endless listing can be stopped. */
  list(): AsyncIterable<readonly (Entry | null)[]>;
  stat(name: string): Promise<Entry | null>;
  /** A read that ends early is a fault. */
  read(name: string): Chunks;
  write(name: string, chunks: Chunks): Promise<void>;
  upload(name: string, temporary: string, chunks: Chunks): Promise<Draft>;
  survives(draft: Draft): Promise<boolean>;
  publish(draft: Draft, replace: boolean): Promise<boolean>;
  discard(draft: Draft): Promise<void>;
  /** `folder` is a relative path, and `.` for this one. */
  move(name: string, folder: string, newName: string): Promise<boolean>;
  remove(name: string): Promise<void>;
  sync(): Promise<void>;
  /** Says whether a call is under way: an idle connection must not keep the process alive. */
  hold(busy: boolean): void;
  close(): Promise<void>;
}

export interface Backend<S = Session> {
  readonly place: string;
  /** Whether its connection takes one call at a time. */
  readonly serial: boolean;
  /** What must never be shown, even if the server repeats it. */
  secrets(): readonly string[];
  /** It gives up at `closed`. */
  connect(closed: AbortSignal): Promise<S>;
  /** Whether its sessions have the calls of `InBulk`. */
  readonly inBulk?: boolean;
  pathOf?(name: string): string;
}
