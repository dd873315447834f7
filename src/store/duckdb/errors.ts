import { Failure } from '../../finding/failure.ts';
import { ConflictFailure, ConstraintFailure, SqlFailure, type Violation } from '../failures.ts';

/** DuckDB's message, without its class and without the copy of the statement that follows it. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message
    .split('\n\n', 1)[0]!
    .replace(/^(?:Failed to [\w ]+: )?[\w -]+ Error: /, '')
    .trim();
}

/** DuckDB has no error codes, so the class comes from the start of the message. */
export function classify(error: unknown): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  const kind = /^(?:Failed to [\w ]+: )?([\w -]+) Error: /.exec(error.message)?.[1];
  const reason = reasonOf(error);
  if (kind === 'Constraint' || (kind === 'TransactionContext' && /constraint/i.test(reason))) {
    // At commit, the other row is one that a concurrent transaction wrote.
    return kind === 'Constraint' ? new ConstraintFailure(reason, violationOf(reason)) : new ConflictFailure(reason);
  }
  if (kind === 'Conversion' || kind === 'Out of Range') return new ConstraintFailure(reason, { type: 'value' });
  if (kind === 'TransactionContext' && /conflict|another transaction/i.test(reason))
    return new ConflictFailure(`Other work was changing the same part of the store (${reason})`);
  if (kind === 'Out of Memory') {
    return new Failure('outside', `The store ran out of memory: ${reason.split('\n', 1)[0]}`);
  }
  if (kind === 'IO' || kind === 'FATAL' || (kind === 'TransactionContext' && reason.startsWith('Failed to commit'))) {
    const full = reason.includes('No space left on device');
    return new Failure('outside', full ? "The store's disk is full" : `The store failed: ${reason.split('\n', 1)[0]}`);
  }
  return kind === undefined || kind === 'INTERNAL'
    ? error
    : new SqlFailure(reason, /^Table with name "?(.+?)"? does not exist/.exec(reason)?.[1]);
}

function violationOf(reason: string): Violation {
  const notNull = /^NOT NULL constraint failed: (.*)\.(.*)$/.exec(reason);
  if (notNull) return { type: 'not-null', table: notNull[1], column: notNull[2] };
  const check = /^CHECK constraint failed on table "?(.*?)"? with expression (.*)$/s.exec(reason);
  if (check) return { type: 'check', table: check[1], detail: check[2] };
  return { type: reason.startsWith('Violates foreign key') ? 'foreign-key' : 'unique', detail: reason };
}
