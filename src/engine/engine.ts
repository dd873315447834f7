import type { Archive } from '../archive/archive.ts';
import type { HolidayCalendars } from '../contract/calendar.ts';
import type { Interface } from '../contract/interface/model.ts';
import type { Layout } from '../contract/model.ts';
import type { Channel } from '../notify/message.ts';
import type { Reading } from '../reading/reader.ts';
import type { Source } from '../reading/source.ts';
import { type Intent, recordAct } from '../store/ledger/acts.ts';
import type { Transaction, TransactionOptions } from '../store/store.ts';
import type { Endpoint } from '../transport/transport.ts';

/** Runs one transaction's worth of work. It is undone if `work` throws. */
export type Transact = <T>(work: (transaction: Transaction) => Promise<T>, options?: TransactionOptions) => Promise<T>;

/** For work on the user's tables, where a deadlock with their application may choose either to give way. */
export const AFTER_CONFLICT: TransactionOptions = { retries: 3 };

/** What the engine is handed, for one command. */
export interface Engine {
  readonly transact: Transact;
  readonly archive: Archive;
  /** With `each`, the batches have every finding and keep their failed records. */
  read(layout: Layout, source: Source, each: boolean): Reading;
  now(): Date;
  readonly timeZone: string;
  readonly holidays: HolidayCalendars;
  /** Its transactions are all rolled back in the end, and nothing outside the store may be changed. */
  readonly dryRun: boolean;
  endpoint(name: string): Promise<Endpoint>;
  channel(name: string): Channel;
  /** Those of the workspace that have no mistakes. */
  interfaces(): Interface[];
  /** The names of the others. */
  unsound(): string[];
  /** Fills in `${…}`. The result is never shown or stored. */
  secret(text: string): string;
  /** A new folder, which is removed when the command ends. */
  scratch(): string;
  /** Asks for work to stop at its next safe point. */
  readonly signal: AbortSignal;
  /** Runs `work`, which may take many transactions, while no other process or job runs any under this name. */
  exclusive<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Where there may be other nodes: offers them these files to load, by name, and waits until they are done with them. */
  readonly share?: (engine: Engine, interfaceName: string, files: ReadonlyMap<string, unknown>) => Promise<void>;
  /** Told of each further stretch of an outbound file that has been written. */
  readonly onWritten?: (bytes: number) => void;
  /** Says something that is no part of the result. */
  notice(message: string): void;
  readonly intent: Intent;
  /** Whether what it does to a file is only that file's history, and no part of the operators' audit trail. */
  readonly routine: boolean;
  /** The ids of the acts that it has begun, by which the command finds every file that it changed. */
  readonly acts: number[];
  readonly left: Left[];
  readonly unsent: Unsent[];
}

/** Some rows that a sender has withheld or held. */
export interface Unsent {
  readonly interface: string;
  readonly message: string;
  /** False where an earlier pass had already held them. */
  readonly fresh: boolean;
}

/** A file that a pass met in a folder and left there. */
export interface Left {
  /** Null where it belongs to none. */
  readonly interface: string | null;
  readonly endpoint: string;
  readonly name: string;
  readonly why: string;
}

/** `contract` is the hash of the contract in force, if the act follows one. */
export async function beginAct(transaction: Transaction, engine: Engine, contract: string | null): Promise<number> {
  const act = await recordAct(transaction, engine.intent, contract, engine.now());
  engine.acts.push(act);
  return act;
}

/** Thrown to roll a transaction back and carry something out of it. */
export class Abandoned<Result> extends Error {
  readonly result: Result;

  constructor(result: Result) {
    super('the transaction was abandoned');
    this.result = result;
  }
}
