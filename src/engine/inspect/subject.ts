import { hasSecrets } from '../../codec/fields.ts';
import { kindFor } from '../../codec/kind.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { inForce } from '../../contract/versions.ts';
import type { FileEntry } from '../../store/ledger/files.ts';

/** By today's contract. */
export function layoutOf(contract: Interface | undefined, file: FileEntry): Layout | undefined {
  const isItsKind = ({ name }: { readonly name: string }): boolean => name === file.kind;
  if (file.direction === 'outbound')
    return inForce(contract?.send?.messages ?? [], file.business_date).find(isItsKind)?.layout;
  const name = file.wrapping?.inner ?? file.name;
  const own = contract?.kinds.filter(isItsKind) ?? [];
  return (kindFor({ kinds: own }, name) ?? own.at(-1) ?? (contract && kindFor(contract, name)))?.layout;
}

/** A file of no known layout may be of any of its interface's, and with no contract nothing can be ruled out. */
export function mayHoldSecrets(contract: Interface | undefined, layout: Layout | undefined): boolean {
  if (layout) return hasSecrets(layout);
  return !contract || [...contract.kinds, ...(contract.send?.messages ?? [])].some((kind) => hasSecrets(kind.layout));
}
