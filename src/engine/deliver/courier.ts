// Takes a run of deliveries, all in one state, as far as they can go.
import type { Delivery } from '../../store/ledger/deliveries.ts';
import type { Transaction } from '../../store/store.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { noteDispatches, originsOf } from './manifest.ts';
import { CLEARED, end, lockQueues, move, nextAttempt, Overtaken, type Queue } from './moves.ts';
import { temporaryNames } from './temporary.ts';
import { DELIVERED, type Ending, failed, type Way } from './way.ts';
import { wayOf } from './ways.ts';

export class Courier {
  private readonly engine: Engine;
  private readonly queue: Queue;
  private readonly endpoint: Endpoint;

  constructor(engine: Engine, queue: Queue, endpoint: Endpoint) {
    this.engine = engine;
    this.queue = queue;
    this.endpoint = endpoint;
  }

  /** Records a failed attempt and throws its cause. Gives the delivery that was blocked, if one was. */
  async send(queued: readonly Delivery[]): Promise<Delivery | undefined> {
    const way = wayOf(this.engine, this.endpoint);
    const free: Delivery[] = [];
    for (const delivery of queued.slice(0, way.atOnce)) {
      const ending = await way.check(delivery).catch(failed);
      if (ending && free.length === 0) return this.finish([delivery], [ending]);
      if (ending) break;
      free.push(delivery);
    }
    const claimed = await this.claim(free);
    const handles = await this.orFail(claimed, async () => {
      const prepared = await way.prepare(claimed);
      await this.endpoint.transport.sync();
      if (this.queue.purpose === 'file') await this.note(claimed);
      return prepared;
    });
    const handleOf = (_: Delivery, at: number) => ({ handle: handles[at]! });
    const publishing = await this.write((transaction) =>
      move(transaction, claimed, { state: 'publishing' }, handleOf),
    ).catch(async (error: unknown) => {
      // Only a temporary name is this attempt's alone.
      if (error instanceof Overtaken && this.endpoint.settings.publish === 'rename')
        for (const [at, delivery] of claimed.entries()) await way.clear({ ...delivery, ...handleOf(delivery, at) });
      throw error;
    });
    return this.publish(way, publishing, true);
  }

  /** Finds out what came of attempts to publish that nobody saw to their end, and finishes those that had not begun. */
  async recover(left: readonly Delivery[]): Promise<Delivery | undefined> {
    const way = wayOf(this.engine, this.endpoint, left[0]);
    const deliveries = await this.write((transaction) => move(transaction, left, {}, nextAttempt));
    const found = { published: [] as Delivery[], unpublished: [] as Delivery[], gone: [] as Delivery[] };
    await this.orFail(deliveries, async () => {
      for (const delivery of deliveries) found[await way.inspect(delivery)].push(delivery);
      await this.endpoint.transport.sync();
    });
    const sameWay = left[0]!.way === this.endpoint.settings.publish;
    await this.write(async (transaction) => {
      await end(transaction, this.engine, this.queue, found.published, DELIVERED);
      // An acknowledgement only says again what is so, and may be written twice.
      if (this.queue.purpose === 'answer') await move(transaction, found.gone, { state: 'queued', ...CLEARED });
      else await end(transaction, this.engine, this.queue, found.gone, this.doubt());
      if (!sameWay) await move(transaction, found.unpublished, { state: 'uploading' });
    });
    const ready = found.unpublished.filter(({ id }) => sameWay && id < (found.gone[0]?.id ?? Number.POSITIVE_INFINITY));
    return ready.length > 0 ? this.publish(way, ready, false) : undefined;
  }

  /** Clears what attempts that published nothing left behind. */
  async tidy(left: readonly Delivery[]): Promise<undefined> {
    await this.clear(await this.write((transaction) => move(transaction, left, {}, nextAttempt)));
  }

  private async clear(deliveries: readonly Delivery[]): Promise<void> {
    await this.orFail(deliveries, async () => {
      for (const delivery of deliveries) await wayOf(this.engine, this.endpoint, delivery).clear(delivery);
    });
    await this.write((transaction) => move(transaction, deliveries, { state: 'queued', ...CLEARED }));
  }

  private claim(deliveries: readonly Delivery[]): Promise<Delivery[]> {
    const { settings, transport } = this.endpoint;
    return this.write(async (transaction) => {
      const names = await temporaryNames(transaction, settings.temporary, deliveries);
      const where = { state: 'uploading', place: transport.place, way: settings.publish } as const;
      return move(transaction, deliveries, where, (delivery, at) => ({ ...nextAttempt(delivery), ...names[at] }));
    });
  }

  private async note(deliveries: readonly Delivery[]): Promise<void> {
    const origins = await this.engine.transact((transaction) => originsOf(transaction, this.queue, deliveries));
    await noteDispatches(this.engine.archive, deliveries, origins);
  }

  /** `own` drafts were made by this attempt. Nobody else can hold them, so those that were not tried may be taken back. */
  private async publish(way: Way, deliveries: readonly Delivery[], own: boolean): Promise<Delivery | undefined> {
    const endings = await way.publish(deliveries);
    const [last, ending] = [deliveries[endings.length - 1]!, endings.at(-1)!];
    const inDoubt = ending.result === 'failed' && !ending.unseen;
    const found = inDoubt ? await way.inspect(last).catch(() => undefined) : undefined;
    if (found === 'published') endings[endings.length - 1] = DELIVERED;
    if (found === 'gone' && this.queue.purpose === 'file') endings[endings.length - 1] = this.doubt(ending);
    const untried = own ? deliveries.slice(endings.length - (inDoubt || ending.result === 'delivered' ? 0 : 1)) : [];
    return this.finish(deliveries, endings, untried);
  }

  /** Every ending but the last is `delivered`. */
  private async finish(
    deliveries: readonly Delivery[],
    endings: readonly Ending[],
    untried: readonly Delivery[] = [],
  ): Promise<Delivery | undefined> {
    const count = endings.filter(({ result }) => result === 'delivered').length;
    const [stopped, ending] = [deliveries[count], endings[count]];
    const unsynced = count > 0 ? await this.endpoint.transport.sync().catch(failed) : undefined;
    const withdrawn = await this.write(async (transaction) => {
      await end(transaction, this.engine, this.queue, deliveries.slice(0, unsynced ? 1 : count), unsynced ?? DELIVERED);
      if (ending) await end(transaction, this.engine, this.queue, [stopped!], ending);
      return move(transaction, untried, { state: 'uploading' });
    });
    for (const fault of [unsynced, ending]) if (fault?.result === 'failed') throw fault.cause;
    if (withdrawn.length > 0) await this.clear(withdrawn);
    return ending?.result === 'blocked' ? stopped : undefined;
  }

  private doubt(after?: Ending): Ending {
    const what = after?.result === 'failed' ? `${after.error}\nThat came` : 'Waybill stopped, or lost the connection,';
    return {
      result: 'unknown',
      error: `${what} while the file was being published, and ${this.endpoint.transport.place} now has no trace of it; ask the receiver whether it came`,
    };
  }

  /** A failure counts against the first of the deliveries, which the others wait behind. */
  private orFail<T>(deliveries: readonly Delivery[], work: () => Promise<T>): Promise<T> {
    return work().catch(async (error: unknown) => {
      await this.write((transaction) =>
        end(transaction, this.engine, this.queue, deliveries.slice(0, 1), failed(error)),
      );
      throw error;
    });
  }

  private write<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.engine.transact(async (transaction) => {
      await lockQueues(transaction, this.queue.interface);
      return work(transaction);
    });
  }
}
