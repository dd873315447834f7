// Wraps files that are about to be queued, so that their names and bytes are fixed with the rows that they cover.
import { contentOf } from '../../archive/bundles.ts';
import type { SidecarKind, Wrap } from '../../contract/wrapping.ts';
import { kindOfSidecar } from '../../store/ledger/wrapping.ts';
import { sidecarNames } from '../../wrapping/names.ts';
import { wrapped } from '../../wrapping/wrap.ts';
import type { Outgoing } from '../deliver/queue.ts';
import type { Engine } from '../engine.ts';
import { Contents, Draft } from './bytes.ts';

type Pieces = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

async function keep(engine: Engine, contents: Contents, pieces: Pieces): Promise<void> {
  const draft = new Draft(engine);
  try {
    for await (const piece of pieces) await draft.add(Buffer.from(piece.buffer, piece.byteOffset, piece.length));
    await contents.add(draft);
  } finally {
    await draft.discard();
  }
}

/** A dry run has archived nothing, so it wraps no bytes. That still tries the keys. */
const archivedBytes = (engine: Engine, { content }: Outgoing) =>
  async function* (): AsyncGenerator<Uint8Array> {
    if (!engine.dryRun) yield* engine.archive.read(content.hash);
  };

/** The plain bytes stay in the archive too, since we cannot open what is encrypted to the receiver. */
async function inLayers(engine: Engine, wrap: Wrap, files: readonly Outgoing[]): Promise<readonly Outgoing[]> {
  const packs = files.map((file) => {
    const size = engine.dryRun ? 0 : file.content.size;
    return wrapped(
      { name: file.name, size, made: engine.now(), open: archivedBytes(engine, file) },
      wrap,
      engine.secret,
    );
  });
  if (packs.every(({ layers }) => layers.length === 0)) return files;
  const contents = new Contents(engine);
  for (const pack of packs) await keep(engine, contents, pack.open());
  const stored = await contents.stored();
  return files.map((file, at) => {
    const { name: outer, layers } = packs[at]!;
    const wrapping = { outer, inner: file.name, layers, plain: file.content, member: '', members: 1, sidecars: {} };
    return { ...file, content: stored[at]!, wrapping };
  });
}

async function sidecarOf(engine: Engine, wrap: Wrap, file: Outgoing, kind: SidecarKind): Promise<Buffer> {
  if (kind === 'checksum') return Buffer.from(`${file.content.hash}  ${file.wrapping?.outer ?? file.name}\n`);
  const { signatureOf } = await import('../../wrapping/openpgp-out.ts');
  return signatureOf(archivedBytes(engine, file)(), wrap, engine.secret);
}

/** Each file as it will travel, followed by its sidecars, which are files of the ledger too. */
export async function wrapFiles(engine: Engine, wrap: Wrap, plain: readonly Outgoing[]): Promise<Outgoing[][]> {
  const contents = new Contents(engine);
  const groups: Outgoing[][] = [];
  for (const file of await inLayers(engine, wrap, plain)) {
    const group = [file];
    for (const [kind, name] of sidecarNames(file.wrapping?.outer ?? file.name, wrap)) {
      const bytes = await sidecarOf(engine, wrap, file, kind);
      await keep(engine, contents, [bytes]);
      const about = { interface: file.interface, kind: kindOfSidecar(kind), name, business_date: file.business_date };
      group.push({ ...about, content: contentOf(bytes), sequence: null, tally: [], totals: [], findings: [] });
    }
    groups.push(group);
  }
  await contents.stored();
  return groups;
}
