import type { LedgerPart } from './part.ts';

export const wrappingColumns: LedgerPart = {
  tables: `
alter table waybill.file add column wrapping text;
alter table waybill.file add column plain text;`,
  indexes: 'create index on waybill.file (plain) where plain is not null;',
};

/** How a file travelled. Its entry's `content` is the bytes as they travelled. */
export interface Wrapping {
  /** Its name on the way, and the one that its layout knows it by. */
  readonly outer: string;
  readonly inner: string;
  readonly layers: readonly ('gzip' | 'zip' | 'openpgp')[];
  /** The bytes inside the layers, if there are any. */
  readonly plain?: { readonly hash: string; readonly size: number };
  /** Which of a zip's files it is, and how many they are. */
  readonly member: string;
  readonly members: number;
  /** Those that came with it, in base 64. */
  readonly sidecars: { readonly signature?: string; readonly checksum?: string };
  /** Set where it could not be unwrapped or verified. */
  readonly refused?: boolean;
}

/** An outbound checksum or signature is delivered as any file is, but is not counted, answered or followed up. */
export const kindOfSidecar = (sidecar: keyof Wrapping['sidecars']): string => `(${sidecar})`;
export const isSidecar = (kind: string | null): boolean => kind === '(signature)' || kind === '(checksum)';
/** The opposite, as a condition on `f`. */
export const NO_SIDECAR = `coalesce(f.kind, '') not in ('(signature)', '(checksum)')`;
