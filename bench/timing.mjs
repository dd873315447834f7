// Runs a case's sides in turn, as whole processes, and proves each run by its count and sum.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { input } from './inputs.mjs';
import { measure, scratchFolder } from './processes.mjs';
import { median } from './report/ratios.mjs';

const USUAL_RUNS = 3;
/** Unless the number of runs is given, no more are begun once a case has taken this many seconds. */
const PATIENCE = { cell: 1.5, other: 60 };

const timed = new Map();

export const inputOf = (chosen, scale) => (chosen.cell ? chosen.input(scale) : input(chosen.input, scale));

/** A store may give a sum more decimals than its file has. */
const shortest = (sum) => String(sum).replace(/\.0*$|(\.\d*[1-9])0+$/, '$1');

async function runOnce({ name = 'Waybill', before, command, statuses, server, seconds, totals, expected, inputs }) {
  await before?.();
  // Both sides start with their files in memory, whatever the system has dropped since.
  execFileSync('cat', inputs, { stdio: 'ignore' });
  const used = server?.processorSeconds();
  const measured = measure(command, statuses);
  if (server) Object.assign(measured, { processor: server.processorSeconds() - used, bytes: undefined });
  const got = (await totals?.(measured.stdout)) ?? expected;
  if (got.count !== expected.count || shortest(got.sum) !== shortest(expected.sum)) {
    throw new Error(`${name} got ${JSON.stringify(got)}, but the generator wrote ${JSON.stringify(expected)}`);
  }
  // A side that times only part of its own run says so.
  return seconds ? { ...measured, seconds: seconds(measured.stdout) } : measured;
}

const rounded = (seconds) => Number(seconds.toFixed(3));

function summarise(runs) {
  const [seconds, processor] = ['seconds', 'processor'].map((key) => rounded(median(runs.map((run) => run[key]))));
  const peak = Math.max(...runs.map(({ bytes }) => bytes));
  return { seconds, processor, megabytes: peak ? Math.round(peak / 1e6) : undefined };
}

/** Waybill goes first, so a peer may start from what it left. */
async function inTurn(sides, given, { runs }, patience) {
  const taken = sides.map(() => []);
  const began = performance.now();
  const hasTime = () => runs !== undefined || performance.now() - began < 1000 * patience;
  do {
    for (const [at, side] of sides.entries()) {
      taken[at].push(await runOnce({ expected: given.expected, inputs: given.files, ...side }));
    }
  } while (taken[0].length < (runs ?? USUAL_RUNS) && hasTime());
  return taken;
}

/** Another case's time in this same run. It is taken now if that case was not chosen. */
async function baselineOf({ name, baseline, times }, options) {
  const { seconds } = timed.get(baseline) ?? (await timeCase(baseline, { ...options, peers: false }));
  return { name, seconds: rounded(times * seconds), baseline: true };
}

export async function timeCase(chosen, options) {
  const given = inputOf(chosen, options.scale);
  const scratch = scratchFolder('case');
  const { waybill, peer, peers = [peer] } = await chosen.sides(given, scratch, options.scale);
  const [tools, baselines] = [false, true].map((is) =>
    peers.filter((each) => options.peers && 'baseline' in each === is),
  );
  const [ours, ...theirs] = await inTurn([waybill, ...tools], given, options, PATIENCE[chosen.cell ? 'cell' : 'other']);
  rmSync(scratch, { recursive: true });

  const compared = tools.map(({ name }, at) => ({ name, ...summarise(theirs[at]) }));
  for (const each of baselines) compared.push(await baselineOf(each, options));
  const result = { ...summarise(ours), runs: ours.length, bytes: given.bytes, peers: compared };
  timed.set(chosen, result);
  return result;
}
