// Finds the lines behind a refusal that only the store could make, such as a trigger's.
import { ConstraintFailure } from '../store/failures.ts';
import { storable } from '../store/ledger/rows.ts';
import type { Fault } from './faults.ts';
import { MASK } from './formula.ts';
import { placeOf } from './rules.ts';
import type { Run } from './run.ts';
import { materialise } from './work.ts';

/** Where one bad row rejects the file, more than this many tell the sender nothing new. */
const ENOUGH_FOR_A_FILE = 100;

interface Refused {
  readonly _unit: number | null;
  readonly _ordinal: number | null;
  readonly _file_id: number;
  readonly _line: number | null;
}

async function faultOf(run: Run, row: string, failure: ConstraintFailure): Promise<Fault> {
  const secrets = run.slots
    .filter((slot) => slot.assignment?.value?.sensitive)
    .map((slot) => `cast(${slot.next} as text) as ${slot.next}`);
  const [found] = await run.work.transaction.query<Refused>(
    `select ${['_unit, _ordinal, _file_id, _line', ...secrets].join(', ')} from ${row} s`,
  );
  const { _unit, _ordinal, _file_id, _line, ...values } = found!;
  const message = Object.values<string | null>(values).reduce<string>(
    (text, secret) => (secret ? text.replaceAll(secret, MASK) : text),
    failure.message,
  );
  return {
    target: _unit,
    ordinal: _ordinal,
    file_id: _file_id,
    line: _line,
    rule: Number.MAX_SAFE_INTEGER,
    verdict: 'reject',
    code: 'constraint',
    record: placeOf(run, undefined).record ?? null,
    field: failure.violation.column ?? null,
    message: storable(`${run.step.into} refused the row: ${message}`),
    found: null,
    detail: JSON.stringify({ column: null }),
  };
}

/**
 * Writes `rows`, and gives undefined if the store refuses any. Halving then finds them and adds a fault
 * for each; the table is then part written, so the transaction must not commit.
 * A store with no savepoints has no triggers either, and its refusal is thrown.
 */
export async function writeOrBlame<T>(
  run: Run,
  rows: string,
  write: (rows: string) => Promise<T>,
): Promise<T | undefined> {
  const { transaction, faults, kind } = run.work;
  if (!transaction.dialect.savepoints) return write(rows);
  const attempt = (some: string): Promise<T | ConstraintFailure> =>
    transaction
      .savepoint(() => write(some))
      .catch((error: unknown) => (error instanceof ConstraintFailure ? error : Promise.reject(error)));
  const refusal = await attempt(rows);
  if (!(refusal instanceof ConstraintFailure)) return refusal;

  const numbered = await materialise(
    transaction,
    'suspects',
    `select s.*, row_number() over (order by _row) as _nth from ${rows} s`,
  );
  await transaction.script(`create index on ${numbered} (_nth)`);
  const [{ last }] = (await transaction.query(`select count(*) as last from ${numbered}`)) as [{ last: number }];
  const found: Fault[] = [];
  const search = async (from: number, to: number): Promise<void> => {
    if (from > to || (kind.unit === null && found.length >= ENOUGH_FOR_A_FILE)) return;
    const some = `(select * from ${numbered} where _nth between ${from} and ${to})`;
    const failure = await attempt(some);
    if (!(failure instanceof ConstraintFailure)) return;
    if (from === to) return void found.push(await faultOf(run, some, failure));
    const middle = Math.floor((from + to) / 2);
    await search(from, middle);
    await search(middle + 1, to);
  };
  // A refusal of no rows at all is the statement's, and no line is to blame.
  if ((await attempt(`(select * from ${numbered} where false)`)) instanceof ConstraintFailure) throw refusal;
  await search(1, last);
  if (found.length === 0) throw refusal;
  await faults.add(found);
  return undefined;
}
