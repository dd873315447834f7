import type { TableDescription } from '../description.ts';

/** Statements that leave the shape of every lasting table alone. Waybill's temporary tables start with `_`. */
const KEEPS_SHAPES =
  /^[\s(]*(?:(?:select|with|insert|update|delete|merge|describe|commit|rollback)\b|(?:create temporary|drop) table "_)/i;

export const mayReshape = (sql: string): boolean => !KEEPS_SHAPES.test(sql);

export type Known = Map<string, TableDescription | null>;

/**
 * What the catalogue has said of each table. Asking it takes 20 ms, which was a quarter of a small load. Only this
 * process can change it, so the answers hold until one of its transactions may have done so.
 */
export class Descriptions {
  /** Undefined while such a transaction is open, and a new map after it. */
  known: Known | undefined = new Map();
  private readonly reshapers = new Set<object>();

  reshaping(transaction: object): void {
    this.reshapers.add(transaction);
    this.known = undefined;
  }

  ended(transaction: object): void {
    if (this.reshapers.delete(transaction) && this.reshapers.size === 0) this.known = new Map();
  }
}
