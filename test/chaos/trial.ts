// One store on one transport: start Waybill, let it work a little, kill it, and so on. Then let it finish, and check.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { check } from './check/check.ts';
import { reading } from './check/store.ts';
import { type Fault, faultsIn, freeze } from './faults.ts';
import type { Breakpoint, Hold, Life } from './life.ts';
import { SAFEGUARDS } from './safeguards.ts';
import { count, emptyTally, type Tally } from './tally.ts';
import { Tender } from './tending.ts';
import { makeWorld, type Plan, type World } from './world.ts';

const SERVE = ['serve', '--port', '0'];
/** Those that deliver have the most steps. */
const EXAMPLES = ['horizon', 'horizon', 'bankbi', 'orders', 'epod', 'epod', 'epod', 'polfs', 'polfs', 'polfs'];
/** A pass that is killed starts again from its first step, so its last ones are met only if they are aimed at. */
const LATE_STEPS = {
  'epod-ttm': ['send: commit', 'deliver: publish', 'deliver: publish', 'deliver: upload'],
  'polfs-payments': ['send: commit', 'deliver: publish', 'deliver: publish', 'deliver: upload', 'hear'],
  'sapads-payments': ['deliver: publish', 'deliver: upload', 'answer'],
};
/** Past a service's longest back-off, on a busy machine. */
const PATIENCE = 150_000;

class Stuck extends Error {}

class Trial {
  readonly tally = emptyTally();
  readonly #world: World;
  readonly #tender: Tender;
  readonly #faults: Record<string, Fault>;
  readonly #aim?;
  /** By command, about how much work it finds to do. A breakpoint past that would waste a start. */
  readonly #spans = new Map<string, number>();
  #kills = 0;

  constructor(world: World) {
    this.#world = world;
    this.#tender = new Tender(world, this.tally);
    this.#aim = SAFEGUARDS[world.plan.without]?.aim;
    this.#faults = this.#aim ? {} : faultsIn(world);
  }

  async run(): Promise<void> {
    const { plan, dice, disks, database } = this.#world;
    if (!disks.canFill) count(this.tally, 'NOT TRIED', 'trials with no full disk, since no tmpfs could be mounted');
    for (let round = 0; this.#kills < plan.kills; round++) {
      if (round > 10 + 5 * plan.kills) throw new Stuck('the passes find no work to be killed in');
      // Only a service takes the requests that change source rows, or settle what is unknown.
      if (round % 8 === 0 && !this.#aim) await this.#serve(database && round % 16 === 8 ? dice.between(2, 3) : 1);
      else await this.#pass();
    }
    await this.#finish();
  }

  #breakpoint(span: number, least = 0): Breakpoint {
    const { dice } = this.#world;
    if (this.#aim) return { after: 1, moment: this.#aim.moment, aim: this.#aim.step };
    return { after: least + (span * dice.below(1000)) / 1000, moment: dice.pick(['before', 'during', 'after']) };
  }

  async #pass(): Promise<void> {
    const { dice } = this.#world;
    const busy = await this.#tender.feed([this.#aim?.example ?? dice.pick(EXAMPLES)]);
    // An example's first interface has always just been fed, and would starve the one that follows it.
    const name = dice.oneIn(2) ? busy.at(-1) : dice.pick(busy);
    const words = name === undefined || (!this.#aim && dice.oneIn(12)) ? ['run'] : ['run', name];
    if (words.length === 1 && !this.#aim) await this.#tender.feed([dice.pick(EXAMPLES)]);
    const span = this.#spans.get(words.join()) ?? 10;
    const aim = !this.#aim && dice.oneIn(2) && dice.pick(LATE_STEPS[name!] ?? ['dispose', 'collect: commit']);
    const life = this.#world.start(words, {
      ...this.#breakpoint(span),
      ...(aim && { aim, after: dice.pick([1, 1, 2]) }),
    });
    await this.#torment(life, 'run');
    if (!aim) this.#spans.set(words.join(), life.work > 0 ? life.work : span * 1.2);
  }

  async #serve(most: number): Promise<void> {
    await this.#tender.feed([...new Set(EXAMPLES)]);
    const size = Math.min(most, this.#world.plan.kills - this.#kills);
    const nodes = this.#world.dice.many(size, () => this.#world.start(SERVE, this.#breakpoint(50, 10)));
    const way = size > 1 ? 'serve, several nodes' : 'serve';
    await Promise.all([this.#tender.attend(nodes, EXAMPLES), ...nodes.map((node) => this.#torment(node, way, nodes))]);
  }

  /** At each breakpoint, kills it or makes some other fault and sets another. */
  async #torment(life: Life, way: string, nodes: readonly Life[] = []): Promise<void> {
    const { dice } = this.#world;
    for (let hold = await this.#held(life); hold; hold = await this.#held(life)) {
      const others = nodes.filter((node) => node !== life && node.isAlive);
      const [name, fault] = (others.length > 0 && dice.oneIn(4) ? ['node frozen', freeze] : this.#faultFor(hold)) ?? [];
      if (!fault) return this.#kill(life, hold, way);
      await this.#suffer(name!, fault, () => life.resume(this.#breakpoint(8, 2)));
    }
    const status = await life.ended;
    // Status 1 is for data that was refused, and 3 for a fault outside.
    const isOrderly = (way === 'run' ? [0, 1, 3] : [3]).includes(status) && !/\n\s+at .*:\d+:\d+/.test(life.said);
    if (!isOrderly) this.tally.violations.push(`crashed: ${life.words.join(' ')} ended with ${status}\n${life.said}`);
    count(this.tally, 'Work', 'commands that ended before their kill');
  }

  /** A connection is broken only at a step that uses it. */
  #faultFor({ step }: Hold): [string, Fault] | undefined {
    const { dice } = this.#world;
    const unused = /commit|statement/.test(step)
      ? /^endpoint/
      : step.startsWith('archive')
        ? /cut|stalled/
        : /^PostgreSQL (cut|stalled)/;
    const fitting = Object.entries(this.#faults).filter(([name]) => !unused.test(name));
    return dice.oneIn(4) ? dice.pick(fitting) : undefined;
  }

  #suffer(name: string, fault: Fault, resume: () => void): Promise<void> {
    count(this.tally, 'Other faults', name);
    this.#world.note(`FAULT ${name}`);
    return fault === freeze ? fault(resume) : this.#tender.inTurn(() => fault(resume));
  }

  async #held(life: Life): Promise<Hold | undefined> {
    const late = Symbol();
    const hold = await Promise.race([life.held(), sleep(PATIENCE, late, { ref: false })]);
    if (hold === late) throw new Stuck(`${life.words.join(' ')} does no work\n${life.said}`);
    return hold;
  }

  async #kill(life: Life, { step, moment }: Hold, way: string): Promise<void> {
    const { dice, plan, partner } = this.#world;
    // This reaches the places that the observer does not know of, such as the middle of a checkpoint.
    const runsOn = moment === 'before' && !this.#aim && dice.oneIn(2);
    if (runsOn) life.resume(null);
    if (runsOn) await sleep(dice.below(8));
    if ((await life.end()) !== 'SIGKILL') return;
    this.#kills++;
    count(this.tally, 'Kills', 'in all');
    count(this.tally, 'Kills by store and transport', `${plan.store}, ${plan.transport}`);
    count(this.tally, 'Kills by command', way);
    count(this.tally, 'Kills by step', step);
    count(this.tally, 'Kills by moment', runsOn ? 'up to 8 ms into the step, or past it' : `${moment} the step's call`);
    await partner.places.catchUp();
    await this.#tender.checkSources();
  }

  async #drain(life: Life): Promise<void> {
    const api = await life.api;
    for (const deadline = Date.now() + PATIENCE; ; await sleep(300)) {
      if (!life.isAlive) throw new Stuck(`the last service ended with ${await life.ended}\n${life.said}`);
      const left = await this.#tender.unfinished(api!);
      if (left.length === 0) return;
      if (Date.now() > deadline) throw new Stuck(`work is left for ${left.join(', ')}\n${life.said}`);
    }
  }

  /** One last service meets every fault, and must then finish all the work with no restart. */
  async #finish(): Promise<void> {
    const faults = Object.entries(this.#faults);
    const next = (): Breakpoint | null => (faults.length > 0 ? this.#breakpoint(6) : null);
    const life = this.#world.start(SERVE, next());
    const suffering = async (): Promise<void> => {
      while (faults.length > 0 && (await this.#held(life)))
        await this.#suffer(...faults.pop()!, () => life.resume(next()));
    };
    const feeding = async (): Promise<void> => {
      for (; faults.length > 0 && life.isAlive; await sleep(500)) await this.#tender.feed(['orders', 'epod']);
    };
    await Promise.all([suffering(), feeding()]);
    await this.#drain(life);
    // In a short trial, no job may have been ready for an action until now.
    for (let asked = 0; asked < 3; asked++) await this.#tender.ask((await life.api)!, false);
    await this.#drain(life);
    const status = await life.end('SIGTERM');
    if (status !== 0) this.tally.violations.push(`crashed: the last service stopped with ${status}\n${life.said}`);
  }
}

async function judge(world: World, tally: Tally): Promise<void> {
  const { partner, feeds, archive, plan } = world;
  await world.stop();
  await partner.places.catchUp();
  const expectations = Object.values(feeds).flatMap((feed) => feed.expectations());
  const { violations, rows, unknown } = await reading(world.storeAddress(), (query) =>
    check(query, partner, expectations, archive, plan.keeps),
  );
  tally.violations.push(...violations);
  for (const { unforeseen } of world.lives) if (unforeseen) tally.violations.push(`crashed: ${unforeseen}`);
  for (const name of readdirSync(world.scratch)) tally.violations.push(`left behind: the scratch folder ${name}`);
  const left = await Promise.all(['outbox', 'exchange', 'polfs'].map(partner.places.list));
  const answers = partner.from('polfs').map(({ name }) => name);
  const work = {
    trials: 1,
    'files fed in': partner.fed.length,
    'files fed in that were bad in whole or part': partner.fed.filter(
      ({ outcomes }) => Object.values(outcomes)[0]!.status !== 'accepted',
    ).length,
    'files fed in again': partner.fed.reduce((sum, { times }) => sum + times - 1, 0),
    'files delivered': partner.received.length - answers.length,
    'acknowledgements delivered': new Set(answers).size,
    'acknowledgements written again': answers.length - new Set(answers).size,
    'temporary files left on endpoints': left.flat().filter((name) => /\.tmp$/i.test(name)).length,
    'rows compared': rows,
    'unknown deliveries': unknown,
  };
  for (const [name, number] of Object.entries(work)) count(tally, 'Work', name, number);
}

export async function runTrial(plan: Plan): Promise<Tally> {
  const closers: (() => unknown)[] = [];
  try {
    const world = await makeWorld(plan, (close) => closers.unshift(close));
    const trial = new Trial(world);
    await trial.run().catch((error) => {
      if (!(error instanceof Stuck)) throw error;
      trial.tally.violations.push(`stuck: ${error.message}`);
    });
    await judge(world, trial.tally);
    return trial.tally;
  } finally {
    for (const close of closers) await close();
  }
}
