import { hasSecrets } from '../../codec/fields.ts';
import { kindFor } from '../../contract/interface/compile.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { FileEntry } from '../../store/ledger/files.ts';

/** By today's contract. */
export function layoutOf(contract: Interface | undefined, file: FileEntry): Layout | undefined {
  if (file.direction === 'outbound') return contract?.send?.messages.find(({ name }) => name === file.kind)?.layout;
  return (
    contract &&
    (contract.kinds.find(({ name }) => name === file.kind) ?? kindFor(contract, file.wrapping?.inner ?? file.name))
      ?.layout
  );
}

/** A file of no known layout may be of any of its interface's, and with no contract nothing can be ruled out. */
export function mayHoldSecrets(contract: Interface | undefined, layout: Layout | undefined): boolean {
  if (layout) return hasSecrets(layout);
  return !contract || [...contract.kinds, ...(contract.send?.messages ?? [])].some((kind) => hasSecrets(kind.layout));
}
