import type { Archive } from '../archive/archive.ts';
import type { Layout } from '../contract/model.ts';
import type { Reading } from '../reading/reader.ts';
import type { Source } from '../reading/source.ts';
import { type Intent, recordAct } from '../store/ledger/acts.ts';
import type { Transaction } from '../store/store.ts';

/** Runs one transaction's worth of work. It is undone if `work` throws. */
export type Transact = <T>(work: (transaction: Transaction) => Promise<T>) => Promise<T>;

/** What the engine is handed, for one command. */
export interface Engine {
  readonly transact: Transact;
  readonly archive: Archive;
  /** With `each`, the batches have every finding and keep their failed records. */
  read(layout: Layout, source: Source, each: boolean): Reading;
  now(): Date;
  readonly intent: Intent;
  /** The ids of the acts that it has begun, by which the command finds every file that it changed. */
  readonly acts: number[];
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
