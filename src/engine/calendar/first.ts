import type { Interface } from '../../contract/interface/model.ts';
import { recordStart, startOf } from '../../store/ledger/starts.ts';
import type { Engine } from '../engine.ts';
import { Calendar } from './calendar.ts';
import { addDays } from './dates.ts';

export interface First {
  readonly date: string;
  readonly sequence: number;
}

/** Where an interface starts: as its contract says, or else at the day before this was first asked. */
export async function firstOwed(engine: Engine, contract: Interface): Promise<First> {
  const yesterday = addDays(new Calendar(engine, contract).dateAt(engine.now()), -1);
  const date =
    contract.first?.date ??
    (await engine.transact(
      async (transaction) =>
        (await startOf(transaction, contract.name)) ?? recordStart(transaction, contract.name, yesterday),
      { retries: 3 },
    ));
  return { date, sequence: contract.first?.sequence ?? 1 };
}
