import type { Interface } from '../../contract/interface/model.ts';
import type { Receive } from '../../contract/interface/receive.ts';
import { instantOf } from '../../store/ledger/rows.ts';
import type { Folder, SourceRow } from '../../store/ledger/sources.ts';
import type { Transaction } from '../../store/store.ts';
import type { Endpoint, Entry, Transport } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { lockAll } from '../tables/bind.ts';
import { claimedBy } from './names.ts';

/** An interface at the endpoint that it collects from. */
export interface Inbox {
  readonly engine: Engine;
  readonly contract: Interface;
  readonly receive: Receive;
  readonly endpoint: Endpoint;
  readonly transport: Transport;
  readonly folder: Folder;
  claims(name: string): boolean;
  /** Changes its sources, under the lock that loading holds. */
  write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T>;
  /** Tells whoever ran the pass why a file stays where it is. */
  leave(name: string, why: string): void;
}

export async function openInbox(engine: Engine, contract: Interface): Promise<Inbox> {
  const receive = contract.receive!;
  const endpoint = await engine.endpoint(receive.from);
  const folder = { interface: contract.name, endpoint: receive.from };
  return {
    engine,
    contract,
    receive,
    endpoint,
    transport: endpoint.transport,
    folder,
    claims: claimedBy(contract, endpoint),
    write: (work) =>
      engine.transact(async (transaction) => {
        await lockAll(transaction, contract.name, []);
        return work(transaction);
      }),
    leave: (name, why) => void engine.left.push({ ...folder, name, why }),
  };
}

/** Every interface that collects from its endpoint, itself included, in the order of their names. */
export const collectorsAt = ({ engine, folder }: Inbox): Interface[] =>
  engine.interfaces().filter(({ receive }) => receive?.from === folder.endpoint);

type Stamped = Pick<Entry, 'size' | 'modified'>;

export const isSame = (a: Stamped | null | undefined, b: Stamped): boolean =>
  a?.size === b.size && a.modified === b.modified;

/** Tells one writing of some files from the next. */
export const stampsOf = (entries: readonly Stamped[]): string =>
  entries.map(({ size, modified }) => `${size} ${modified}`).join('\n');

export const sinceSeen = ({ engine }: Inbox, source: SourceRow): number =>
  engine.now().getTime() - instantOf(source.seen_at).getTime();
