/** Some of the ledger's tables, as SQL. The indexes are made only where the store needs them. */
export interface LedgerPart {
  readonly tables: string;
  readonly indexes?: string;
}
