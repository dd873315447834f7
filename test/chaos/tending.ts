// What goes on around Waybill: input is handed in, and an operator settles what is `unknown`.
import { setTimeout as sleep } from 'node:timers/promises';
import { unarchived } from './check/archive.ts';
import type { Api } from './feeds/feed.ts';
import type { Life } from './life.ts';
import { count, type Tally } from './tally.ts';
import type { World } from './world.ts';

const REST = 600;
/** Anything that the ledger or EPOD still has to do. */
const UNFINISHED = `select 1 from waybill.delivery where state <> 'delivered'
  union all select 1 from waybill.file where interface = 'polfs-payments' and status = 'delivered'
  union all select 1 from epod_user_audit where xfer_flag = 'N'`;

export class Tender {
  readonly #world: World;
  readonly #tally: Tally;
  readonly #seenGone = new Set<object>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(world: World, tally: Tally) {
    this.#world = world;
    this.#tally = tally;
  }

  /** Faults and feeding take turns, since the partner cannot write to a full disk either. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  /** Feeds these examples, and gives their interfaces that have work. */
  feed(examples: readonly string[], more = true): Promise<string[]> {
    const { feeds, partner } = this.#world;
    return this.inTurn(async () => {
      await partner.places.catchUp();
      const busy: string[] = [];
      for (const feed of examples.map((example) => feeds[example]!)) {
        await feed.relay?.();
        if (more) await feed.more();
        busy.push(...(await feed.busy()));
      }
      return busy;
    });
  }

  /** Until all these services have ended. The clock is fixed at a start, so POLFS's day does not move meanwhile. */
  async attend(nodes: readonly Life[], examples: readonly string[]): Promise<void> {
    for (let node = nodes[0]; node; node = nodes.find(({ isAlive }) => isAlive)) {
      const api = await node.api;
      if (api) await this.ask(api, false);
      await this.feed(['polfs'], false);
      await this.feed([this.#world.dice.pick(examples)].filter((example) => example !== 'polfs'));
      await Promise.race([sleep(REST), node.ended]);
    }
  }

  /** A request that a kill cuts short is made again of the next service. */
  async ask(api: Api, isEnding: boolean): Promise<void> {
    const counted: Api = async (path, body) => {
      const reply = await api(path, body);
      if (reply.status === 200) count(this.#tally, 'Work', 'actions and inserts of source rows');
      return reply;
    };
    try {
      await this.#settle(api);
      for (const feed of Object.values(this.#world.feeds)) await feed.ask?.(counted, isEnding);
    } catch (error) {
      if (!['fetch failed', 'terminated'].includes(error.message)) throw error;
    }
  }

  /** What is still to do, which is nothing once the trial may be checked. */
  async unfinished(api: Api): Promise<string[]> {
    await this.ask(api, true);
    const busy = await this.feed(Object.keys(this.#world.feeds), false);
    if (busy.length > 0) return busy;
    const { body } = await api('sql', { query: UNFINISHED });
    return body.length === 0 ? [] : ['the ledger'];
  }

  /** Called when Waybill has just been killed, so that nothing can be archived late. */
  async checkSources(): Promise<void> {
    const { partner, archive } = this.#world;
    for (const place of new Set(partner.fed.map((fed) => fed.place))) {
      const gone = (await partner.look(place)).gone.filter((fed) => !this.#seenGone.has(fed));
      for (const fed of gone) this.#seenGone.add(fed);
      for (const { name } of unarchived(archive, gone))
        this.#tally.violations.push(`not archived: ${name}, which has gone`);
    }
  }

  async #settle(api: Api): Promise<void> {
    const { partner } = this.#world;
    const { files = [] } = (await api('files?status=unknown')).body;
    if (files.length > 0) await partner.places.catchUp();
    for (const { id, name } of files) {
      const as = partner.received.some((file) => file.name === name) ? 'delivered' : 'pending';
      const { status } = await api(`files/${id}/resolve`, { as, reason: 'asked the partner' });
      if (status === 200 && as === 'pending') count(this.#tally, 'Work', 'unknown deliveries that had not arrived');
    }
  }
}
