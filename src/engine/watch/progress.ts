import type { Interface } from '../../contract/interface/model.ts';
import { type Arrivals, arrivalsIn } from '../../store/ledger/arrivals.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Schedule } from './schedule.ts';

export interface Count {
  /** Null where any file counts. */
  readonly type: string | null;
  readonly arrived: number;
  readonly expected: number;
}

/** How far a business day has got. */
export interface Progress {
  readonly files: number;
  readonly records: number;
  readonly last_arrival: string | null;
  readonly counts: readonly Count[];
  readonly complete: boolean;
}

export const sends = (contract: Interface): boolean => contract.kinds.length === 0;

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Files over one type's number make up for no other type. */
export const totalOf = (counts: readonly Count[]): Pick<Count, 'arrived' | 'expected'> => ({
  arrived: sum(counts.map(({ arrived, expected }) => Math.min(arrived, expected))),
  expected: sum(counts.map(({ expected }) => expected)),
});

function progressFrom({ expect }: Schedule, arrivals: readonly Arrivals[]): Progress {
  const filesOf = (type: string | null): number =>
    sum(arrivals.filter((each) => type === null || each.type === type).map(({ files }) => files));
  const counts = (expect?.quotas ?? []).map(({ type, files }) => ({ type, arrived: filesOf(type), expected: files }));
  const last = arrivals
    .map((each) => each.last)
    .sort()
    .at(-1);
  return {
    files: filesOf(null),
    records: sum(arrivals.map(({ records }) => records)),
    last_arrival: last ? zonedTime(last) : null,
    counts,
    complete: arrivals.length > 0 && counts.every(({ arrived, expected }) => arrived >= expected),
  };
}

/** By date, in order, from one query however many dates there are. */
export async function progressOf(
  transaction: Transaction,
  contract: Interface,
  schedule: Schedule,
  dates: Iterable<string>,
): Promise<Map<string, Progress>> {
  const arrivals = new Map([...dates].sort().map((date) => [date, [] as Arrivals[]]));
  const spans = [...arrivals.keys()].map((date) => schedule.spanOf(date));
  for (const row of await arrivalsIn(transaction, contract.name, sends(contract) ? 'outbound' : 'inbound', spans))
    arrivals.get(row.date)!.push(row);
  return new Map([...arrivals].map(([date, rows]) => [date, progressFrom(schedule, rows)]));
}
