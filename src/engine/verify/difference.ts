/** Something that is not as the ledger says. */
export interface Difference {
  /** An `edit` is a change to loaded rows that no step made, such as an application's own. The rest are faults. */
  readonly kind: 'fault' | 'edit';
  readonly check: 'ledger' | 'archive' | 'table' | 'undo';
  /** Null where it is about no file that the ledger has. */
  readonly file_id: number | null;
  readonly message: string;
}

export const fault = (check: Difference['check'], file_id: number | null, message: string): Difference => ({
  kind: 'fault',
  check,
  file_id,
  message,
});
