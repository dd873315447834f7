import type { Caller, Context } from '../operations/context.ts';

/** What a request says of its caller. The host knows the rest. */
export type Visitor = Omit<Caller, 'directory' | 'now' | 'env' | 'environment'>;

/** Whoever keeps a workspace's store open. */
export interface Host {
  /** A fresh context on the shared store and contracts, which the server closes. */
  open(visitor: Visitor): Context;
}

/** A further workspace on the same server, under /NAME/. */
interface Sibling {
  readonly name: string;
  readonly description?: string;
  readonly host: Host;
}

export interface Logger {
  info(facts: object, message: string): void;
  warn(facts: object, message: string): void;
  error(facts: object, message: string): void;
}

export interface ListenOptions {
  /** 0 takes any free port. */
  readonly port?: number;
  readonly address?: string;
  readonly logger: Logger;
  /** The host's own users and settings then govern them all, and its address leads to the first. */
  readonly siblings?: readonly Sibling[];
}

export interface Listening {
  readonly url: string;
  /** The same with the token, to be printed once and never logged. */
  readonly link: string;
  close(): Promise<void>;
}
