import { typeOf } from '../../expression/value.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Transaction } from '../store.ts';
import { storable } from './rows.ts';

const COLUMNS = ['file_id', 'position', 'severity', 'code', 'line', 'record', 'field', 'message', 'detail'].map(
  (name) => ({
    name,
    type: typeOf(['file_id', 'position', 'line'].includes(name) ? 'integer' : 'text'),
  }),
);

/** Puts these in the place of a file's earlier findings. */
export async function saveFindings(
  transaction: Transaction,
  fileId: number,
  findings: readonly Finding[],
): Promise<void> {
  await transaction.run('delete from waybill.finding where file_id = $1', [fileId]);
  await addFindings(transaction, new Map([[fileId, findings]]));
}

/** Stores the findings of files that have none yet, by the file's id. */
export async function addFindings(
  transaction: Transaction,
  found: ReadonlyMap<number, readonly Finding[]>,
): Promise<void> {
  const rows = [...found].flatMap(([fileId, findings]) =>
    findings.map(({ severity, code, line, record, field, message, ...detail }, position) => [
      fileId,
      position,
      severity,
      code,
      line,
      record,
      field,
      storable(message).toWellFormed(),
      JSON.stringify(detail),
    ]),
  );
  await transaction.appendRows({ schema: 'waybill', name: 'finding' }, COLUMNS, rows);
}

type StoredFinding = Pick<Finding, 'severity' | 'code' | 'line' | 'record' | 'field' | 'message'> & {
  file_id: number;
  detail: string;
};

/** The findings of each of these files that has any. */
export async function findingsOf(
  transaction: Transaction,
  fileIds: readonly number[],
): Promise<Map<number, Finding[]>> {
  const found = new Map<number, Finding[]>();
  if (fileIds.length === 0) return found;
  const rows = await transaction.query<StoredFinding>(
    `select file_id, severity, code, line, record, field, message, detail from waybill.finding
     where file_id in (${fileIds.join(', ')}) order by file_id, position`,
  );
  for (const { file_id, detail, ...finding } of rows) {
    if (!found.has(file_id)) found.set(file_id, []);
    found.get(file_id)!.push({ ...finding, ...JSON.parse(detail) });
  }
  return found;
}

/** A record that failed or was ignored alone. One that loaded has no entry. */
export interface Outcome {
  readonly record: string;
  /** Its place among the file's records of that type, from 1. */
  readonly number: number;
  readonly line: number;
  readonly status: 'rejected' | 'ignored';
  /** All its errors, or why it was ignored. */
  readonly reason: string;
}

export function outcomesOf(transaction: Transaction, fileId: number, limit: number): Promise<Outcome[]> {
  return transaction.query<Outcome>(
    `select record, number, line, status, reason from waybill.outcome where file_id = $1
     order by status desc, number limit ${limit}`,
    [fileId],
  );
}

export async function failedNumbers(transaction: Transaction, fileId: number): Promise<Set<number>> {
  const rows = await transaction.query<Pick<Outcome, 'number'>>(
    `select number from waybill.outcome where file_id = $1 and status = 'rejected'`,
    [fileId],
  );
  return new Set(rows.map(({ number }) => number));
}
