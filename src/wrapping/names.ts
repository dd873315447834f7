// What a file's name says of its wrapping. Every command asks this, so it imports nothing heavy.
import { nameFrom } from '../contract/companion.ts';
import { type SidecarKind, sidecarKinds, type Unwrap } from '../contract/wrapping.ts';

export type Layer = 'gzip' | 'zip' | 'openpgp';

const LAYERS: Readonly<Record<string, Layer>> = {
  gz: 'gzip',
  gzip: 'gzip',
  zip: 'zip',
  pgp: 'openpgp',
  gpg: 'openpgp',
};

const expectsOpenPgp = (unwrap?: Unwrap): boolean =>
  Boolean(unwrap?.decrypt || (unwrap?.signed_by && !unwrap.signature));

/** Its outermost layer, and its name without that. `.asc` also stands for plain text, so it counts only where keys are given. */
export function outerLayer(name: string, unwrap?: Unwrap): { layer: Layer; inner: string } | undefined {
  const [, inner, ending] = /^(.+)\.(gz|gzip|zip|pgp|gpg|asc)$/is.exec(name) ?? [];
  if (inner === undefined) return undefined;
  const layer = LAYERS[ending!.toLowerCase()] ?? (expectsOpenPgp(unwrap) ? 'openpgp' : undefined);
  return layer && { layer, inner };
}

export function innerName(name: string, unwrap?: Unwrap): string {
  const outer = outerLayer(name, unwrap);
  return outer ? innerName(outer.inner, unwrap) : name;
}

export function needsUnwrapping(name: string, unwrap?: Unwrap): boolean {
  return Boolean(outerLayer(name, unwrap) || unwrap?.decrypt || unwrap?.signed_by || unwrap?.checksum);
}

export function sidecarNames(name: string, unwrap?: Pick<Unwrap, SidecarKind>): [SidecarKind, string][] {
  return sidecarKinds.flatMap((kind) => (unwrap?.[kind] ? [[kind, nameFrom(unwrap[kind], name)]] : []));
}
