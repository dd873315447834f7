// The seam between the engine and a place that holds files. Every fault of the place is a `Failure('outside')`.
import type { EndpointSettings } from '../contract/endpoint.ts';

export interface Entry {
  /** One plain name: it has no separator, and is neither `.` nor `..`. */
  readonly name: string;
  readonly size: number;
  /** Changes when the file is written, and survives a rename, except on S3. It is the other side's clock, so only compare it with itself. */
  readonly modified: string | null;
  /** Whether `modified` is fine enough to tell one writing from the next. */
  readonly precise: boolean;
}

/** Gives the same bytes each time that it is called, so that an upload can be tried again. */
export type Bytes = () => AsyncIterable<Uint8Array>;

/** An upload that nobody can see under its final name. It is plain data, which the ledger keeps. */
export interface Draft {
  readonly name: string;
  /** Its temporary name, or whatever else finds it again. */
  readonly handle: string;
}

/** A small file, in memory. */
export interface Parcel {
  readonly name: string;
  readonly temporary: string;
  readonly bytes: Uint8Array;
}

/** The same as one call for each, where a place can do many far more cheaply. The drafts are durable after `sync`. */
export interface InBulk {
  uploadMany(parcels: readonly Parcel[]): Promise<Draft[]>;
  /** Goes in order, and gives how many it published. The next is for `publish`. If it throws, it published none. */
  publishMany(drafts: readonly Draft[]): Promise<number>;
}

/** One folder. Calls may be made at once, and a transport with one connection runs them in turn. */
export interface Transport extends Partial<InBulk> {
  /** Where it is, fit to be shown: it holds no password. */
  readonly place: string;
  /** The same connection, for work that may be told to stop. Nothing is then tried again, and a listing is given up. */
  heeding(signal: AbortSignal): Transport;
  /** Its files, in no order. A listing that cannot be understood is an error, and never an empty one. */
  list(): Promise<Entry[]>;
  stat(name: string): Promise<Entry | null>;
  read(name: string): AsyncIterable<Uint8Array>;
  /** The file's path, where it is on this machine and so need not be copied to be read. */
  pathOf?(name: string): string;
  /** Writes under the name itself, over whatever is there. The bytes are as durable as the place allows. */
  write(name: string, bytes: Bytes): Promise<void>;
  /** Writes under `temporary`, where the place needs such a name. */
  upload(name: string, temporary: string, bytes: Bytes): Promise<Draft>;
  survives(draft: Draft): Promise<boolean>;
  /** One atomic step, which is never retried here: its reply may be what was lost. False if the name is taken. */
  publish(draft: Draft, options?: { readonly replace: boolean }): Promise<boolean>;
  discard(draft: Draft): Promise<void>;
  /** Into `folder`, which is relative to this one and is made if need be. False if the name is taken. */
  move(name: string, to: { readonly folder?: string; readonly name: string }): Promise<boolean>;
  /** A file that is not there is no fault. */
  remove(name: string): Promise<void>;
  /** Makes every publication and move so far durable, where the place can be asked to. */
  sync(): Promise<void>;
  close(): Promise<void>;
}

export interface Endpoint {
  readonly name: string;
  readonly settings: Pick<EndpointSettings, 'publish' | 'marker' | 'temporary' | 'keeps_temporary_files'>;
  /** It connects at its first call, and again after a connection is lost. */
  readonly transport: Transport;
}
