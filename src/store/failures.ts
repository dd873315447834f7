// What a store throws. A fault outside, such as a full disk or a lost connection, is a plain `Failure('outside')`.
import { Failure } from '../finding/failure.ts';

/** As much as the store tells. */
export interface Violation {
  /** `value` is one that its column's type cannot take, and `trigger` an error that a trigger raised. */
  readonly type: 'not-null' | 'unique' | 'foreign-key' | 'check' | 'value' | 'trigger';
  readonly table?: string;
  readonly column?: string;
  readonly constraint?: string;
  /** May quote the row's values, so mask it or leave it out where they are sensitive. */
  readonly detail?: string;
  /** In a bulk append, where the store can tell: the row at fault among those of its table, from 1. */
  readonly row?: number;
}

/** The store refused a row. */
export class ConstraintFailure extends Failure {
  readonly violation: Violation;

  constructor(message: string, violation: Violation) {
    super('refused', message);
    this.violation = violation;
  }

  /** The store's own words may quote any of the row's values. */
  words(isSensitive: boolean): string {
    return isSensitive ? `a ${this.violation.type} violation` : this.message;
  }
}

/** Another transaction got in the way. The same work may succeed if it is run again. */
export class ConflictFailure extends Failure {
  constructor(message: string) {
    super('outside', message);
  }
}

/** Another process holds a store that admits only one. */
export class InUseFailure extends Failure {
  constructor(message: string) {
    super('outside', message);
  }
}

/** The store could not make sense of a statement, or did not allow it. */
export class SqlFailure extends Failure {
  /** The table or view that it named, where the trouble is that there is none. */
  readonly missingTable?: string;

  constructor(message: string, missingTable?: string) {
    super('usage', message);
    this.missingTable = missingTable;
  }
}

export function notAQuery(): SqlFailure {
  return new SqlFailure('This is a read-only query, so it must be one SELECT statement that changes nothing');
}
