import pg from 'pg';
import { Failure } from '../../finding/failure.ts';
import { ConflictFailure, ConstraintFailure, SqlFailure, type Violation } from '../failures.ts';

/** By SQLSTATE, or by its first two characters, which are its class. */
const VIOLATIONS: Readonly<Record<string, Violation['type']>> = {
  '23502': 'not-null',
  '23503': 'foreign-key',
  '23001': 'foreign-key',
  '23505': 'unique',
  '23P01': 'unique',
  '23': 'check',
  '44': 'check',
  '22': 'value',
  P0: 'trigger',
};
const CONFLICT = /^(?:40001|40P01|55P03)$/;
/** Connection, authorisation, missing database, resources, operator, system and internal errors. */
const OUTSIDE = /^(?:08|28|3D|53|57|58|XX|25P03)/;

export function reasonOf(error: unknown): string {
  // Where a name has several addresses, Node gives one error for each and no message.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** `rowsBefore` counts the rows that earlier COPY statements sent to the same table. */
export function classify(error: unknown, rowsBefore = 0): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof pg.DatabaseError)) {
    return new Failure('outside', `The connection to the store was lost: ${reasonOf(error)}`);
  }
  const code = error.code ?? '';
  if (CONFLICT.test(code)) return new ConflictFailure(error.message);
  if (code === '53100') return new Failure('outside', "The store's disk is full");
  if (OUTSIDE.test(code)) return new Failure('outside', `The store failed: ${error.message}`);
  if (code === '42P01') return new SqlFailure(error.message, /"(.+)"/.exec(error.message)?.[1]);
  const raised = error.routine === 'exec_stmt_raise' ? 'trigger' : undefined;
  const type = VIOLATIONS[code] ?? VIOLATIONS[code.slice(0, 2)] ?? raised;
  if (!type) return new SqlFailure(error.hint ? `${error.message}. ${error.hint}` : error.message);
  const [, line, column] = /^COPY .*?, line (\d+)(?:, column ([^:\n]+))?/m.exec(error.where ?? '') ?? [];
  return new ConstraintFailure(error.message, {
    type,
    table: error.table,
    column: error.column ?? column,
    constraint: error.constraint,
    detail: error.detail,
    row: line === undefined ? undefined : rowsBefore + Number(line),
  });
}
