// npm run chaos: see docs/proof.md.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { TRANSPORTS } from './places.ts';
import { SAFEGUARDS } from './safeguards.ts';
import { reportOf, sumOf, type Tally } from './tally.ts';
import { runTrial } from './trial.ts';
import type { Plan } from './world.ts';

const STORES = ['duckdb', 'postgres'];
const KILLS_IN_A_TRIAL = 50;
const USAGE = `Usage: npm run chaos -- [options]
  --seed N          (default 1)
  --kills N         shared among the trials (default 100, or 6 with --without)
  --store NAME      ${STORES.join(', ')}; may be repeated (default: all)
  --transport NAME  ${TRANSPORTS.join(', ')}; may be repeated (default: all)
  --shard I/N       run only every Nth trial, from the Ith
  --out DIR         keep each trial's counts there
  --sum DIR         add up the counts there, and run nothing
  --log FILE        write each start, fault and kill there, with all that Waybill prints
  --without NAME    remove a safeguard, and expect the checker to notice: ${Object.keys(SAFEGUARDS).join(', ')}`;

function readOptions() {
  const [text, list] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
  const options = {
    seed: text,
    kills: text,
    store: list,
    transport: list,
    shard: text,
    out: text,
    sum: text,
    log: text,
    without: text,
  };
  const { values } = parseArgs({ options });
  const {
    seed = '1',
    without,
    kills = without ? '6' : '100',
    store = STORES,
    transport = TRANSPORTS,
    shard = '1/1',
  } = values;
  if (!/^\d+$/.test(seed) || !/^[1-9]\d*$/.test(kills)) throw new Error('--seed and --kills are whole numbers');
  const [first, shards] = shard.split('/').map(Number);
  if (!/^[1-9]\d*\/\d+$/.test(shard) || first > shards) throw new Error(`--shard cannot be ${shard}`);
  for (const [given, known] of [
    [store, STORES],
    [transport, TRANSPORTS],
    [without ? [without] : [], Object.keys(SAFEGUARDS)],
  ])
    for (const name of given) if (!known.includes(name)) throw new Error(`${name} is not one of ${known.join(', ')}`);
  return { ...values, seed: Number(seed), kills: Number(kills), store, transport, first, shards };
}

function plansOf({ seed, kills, store, transport, without }): Plan[] {
  if (without) return [{ ...SAFEGUARDS[without].plan, seed, kills, without }];
  const pairs = store.flatMap((one) => transport.map((other) => ({ store: one, transport: other })));
  const trials = Math.min(kills, pairs.length * Math.ceil(kills / KILLS_IN_A_TRIAL / pairs.length));
  return Array.from({ length: trials }, (_, at) => ({
    ...pairs[at % pairs.length],
    seed: seed * 1000 + at,
    kills: Math.floor((kills + at) / trials),
    keeps: (seed + (at % pairs.length) + Math.floor(at / pairs.length)) % 2 === 0,
  }));
}

async function runAll({ first, shards, out, log, ...options }): Promise<Tally[]> {
  const tallies: Tally[] = [];
  for (const plan of plansOf(options).filter((_, at) => at % shards === first - 1)) {
    const [name, started] = [`${plan.store}-${plan.transport}-${plan.seed}`, Date.now()];
    const { counts, violations } = await runTrial({ ...plan, log });
    tallies.push({ counts, violations: violations.map((violation) => `${violation} (${name})`) });
    const seconds = Math.round((Date.now() - started) / 1000);
    console.error(
      `${name}: ${counts.Kills?.['in all'] ?? 0} kills in ${seconds} s, ${violations.length} broken promises`,
    );
    if (!out) continue;
    mkdirSync(out, { recursive: true });
    writeFileSync(join(out, `${name}.json`), JSON.stringify(tallies.at(-1), null, 2));
  }
  return tallies;
}

const talliesIn = (folder: string): Tally[] =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));

function optionsOrExit() {
  if (process.argv.includes('--help')) {
    console.log(USAGE);
    process.exit(0);
  }
  try {
    const options = readOptions();
    if (options.sum && talliesIn(options.sum).length === 0) throw new Error(`${options.sum} has no counts`);
    return options;
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

const options = optionsOrExit();
// The servers are stopped at exit, which a signal would otherwise skip.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const tally = sumOf(options.sum ? talliesIn(options.sum) : await runAll(options));
console.log(reportOf(tally));
if (options.without) {
  const { breaks } = SAFEGUARDS[options.without];
  const isCaught = tally.violations.some((violation) => violation.startsWith(`${breaks}:`));
  console.log(`\nWithout ${options.without}, the checker ${isCaught ? 'reports' : 'FAILS TO REPORT'} "${breaks}".`);
  process.exit(isCaught ? 0 : 1);
}
process.exit(tally.violations.length > 0 ? 1 : 0);
