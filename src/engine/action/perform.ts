// Runs an action as one audited transaction.
import { type Action, listTable } from '../../contract/action.ts';
import { GIVEN } from '../../contract/procedure.ts';
import { Failure } from '../../finding/failure.ts';
import { type Outcome, offerRows, runProcedure } from '../../load/procedure.ts';
import type { Tables } from '../../load/work.ts';
import { ConstraintFailure } from '../../store/failures.ts';
import { audit } from '../../store/ledger/acts.ts';
import { LEDGER_SCHEMA, quoteTable, type TableName } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { localTime } from '../calendar/zone.ts';
import { beginAct, type Engine } from '../engine.ts';
import { describeAll, lockTables } from '../tables/bind.ts';
import { argumentsOf, type Settled } from './arguments.ts';

/** A deadlock with another application is the usual cause of a second try. */
const RETRIES = 8;

/** An action checked against the store's tables, with its values. */
export interface Call {
  readonly action: Action;
  readonly tables: Tables;
  readonly settled: readonly Settled[];
  /** For the audit trail. */
  readonly subject: string;
}

export async function bindAction(
  transaction: Transaction,
  declared: Action,
  described?: Tables,
): Promise<Pick<Call, 'action' | 'tables'>> {
  const tables = await describeAll(transaction, declared.procedure.tables, described);
  for (const { into } of declared.procedure.kind.steps) {
    const table = tables.get(into);
    if (table?.view || table?.table.schema === LEDGER_SCHEMA) {
      const what = table.view ? 'a view' : 'part of the ledger';
      throw new Failure('usage', `${declared.name} writes ${into}, which is ${what}; name a table of your own`);
    }
  }
  return { action: declared.bind((name) => tables.get(name)?.columns), tables };
}

async function offerArguments(transaction: Transaction, { action, settled }: Call): Promise<Map<string, TableName>> {
  const { offered } = action.procedure;
  const places = new Map<string, TableName>();
  const single = settled.filter(({ parameter }) => !parameter.list).map(({ values }) => values[0] ?? null);
  if (single.length > 0) places.set(GIVEN, await offerRows(transaction, offered.get(GIVEN)!, [single]));
  for (const { parameter, values } of settled.filter(({ parameter }) => parameter.list)) {
    const rows = values.map((value, at) => [value, at + 1]);
    places.set(listTable(parameter), await offerRows(transaction, offered.get(listTable(parameter))!, rows));
  }
  return places;
}

/** `summary` words the outcome for the audit trail. */
export async function runCall(
  transaction: Transaction,
  engine: Engine,
  call: Call,
  summary: (outcome: Outcome) => string,
): Promise<Outcome> {
  const act = await beginAct(transaction, engine, null);
  const outcome = await runProcedure(transaction, call.action.procedure, {
    ...engine.intent,
    act,
    time: localTime(engine.now(), engine.timeZone),
    tables: call.tables,
    offered: await offerArguments(transaction, call),
    given: argumentsOf(call.settled),
  });
  await audit(transaction, engine.intent, call.subject, summary(outcome), act);
  return outcome;
}

function refusalOf(failure: Failure, { settled }: Call): string {
  if (!(failure instanceof ConstraintFailure)) return failure.message;
  const secret = settled.some(({ parameter }) => parameter.sensitive);
  return `The store refused it: ${failure.words(secret)}`;
}

/** Runs `work` in a transaction that holds the call's tables. A refusal changes nothing, and is audited. */
export async function transactCall<T>(
  engine: Engine,
  call: Call,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const targets = [...call.tables.values()].map(({ table }) => quoteTable(table));
  try {
    return await engine.transact(
      async (transaction) => {
        await lockTables(transaction, targets);
        return work(transaction);
      },
      { retries: RETRIES },
    );
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
    const message = refusalOf(error, call);
    await engine.transact((transaction) =>
      audit(transaction, engine.intent, call.subject, `refused: ${message.replaceAll('\n', '; ')}`),
    );
    throw new Failure('refused', message);
  }
}
