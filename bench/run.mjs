// Runs Waybill and a peer in turn on the same files, as whole processes, and prints a Markdown table of the medians.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { input } from './inputs.mjs';
import { cache, measure } from './processes.mjs';

const families = readdirSync(join(import.meta.dirname, 'cases')).map((file) => import(`./cases/${file}`));
const cases = (await Promise.all(families)).flatMap((family) => family.default);

const usage = `Usage: npm run bench -- [NAME...] [--scale 1] [--runs 3]
A name chooses its case, and a part of one every case that contains it:
${cases.map(({ name }) => `  ${name}`).join('\n')}`;

const megabytes = (bytes) => Math.round(bytes / 1e6);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function runOnce({ name = 'Waybill', before, command, statuses, seconds, totals, expected, inputs }) {
  before?.();
  // Both sides start with their files in memory, whatever the system has dropped since.
  execFileSync('cat', inputs, { stdio: 'ignore' });
  const measured = measure(command, statuses);
  const got = totals?.(measured.stdout) ?? expected;
  if (got.count !== expected.count || got.sum !== expected.sum) {
    throw new Error(`${name} got ${JSON.stringify(got)}, but the generator wrote ${JSON.stringify(expected)}`);
  }
  // A side that times only part of its own run says so.
  return seconds ? { ...measured, seconds: seconds(measured.stdout) } : measured;
}

function summarise(runs) {
  const seconds = runs.map((run) => run.seconds);
  const range = [Math.min(...seconds), Math.max(...seconds)].map((value) => value.toFixed(2)).join('-');
  const peak = megabytes(Math.max(...runs.map((run) => run.bytes)));
  return { seconds: median(seconds), megabytes: peak, text: `${median(seconds).toFixed(2)} s (${range}), ${peak} MB` };
}

function judge(target, ours, theirs) {
  const parts = [
    target.speed && [`${target.speed.toFixed(2)}x`, theirs.seconds / ours.seconds >= target.speed],
    target.megabytes && [`${target.megabytes} MB`, ours.megabytes < target.megabytes],
    target.growth && [`${target.growth}x the memory`, ours.megabytes <= target.growth * theirs.megabytes],
    target.extraSeconds && [`+${target.extraSeconds} s`, ours.seconds - theirs.seconds <= target.extraSeconds],
  ];
  return parts.flatMap((part) => (part ? `${part[0]} ${part[1] ? 'met' : 'MISSED'}` : [])).join(', ');
}

function runCase(chosen, scale, runs) {
  const files = input(chosen.input, scale);
  const scratch = join(cache, `scratch-${process.pid}`);
  mkdirSync(scratch, { recursive: true });
  try {
    const { peer, waybill } = chosen.sides(files, scratch, scale);
    const pairs = Array.from({ length: runs }, () =>
      [peer, waybill].map((side) => runOnce({ expected: files.expected, inputs: files.files, ...side })),
    );
    const [theirs, ours] = [0, 1].map((side) => summarise(pairs.map((pair) => pair[side])));
    const speed = `${(theirs.seconds / ours.seconds).toFixed(2)}x`;
    const size = `${megabytes(files.bytes)} MB`;
    return [chosen.name, size, ours.text, peer.name, theirs.text, speed, judge(chosen.target, ours, theirs)];
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const options = { scale: { type: 'string', default: '1' }, runs: { type: 'string', default: '3' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
const [scale, runs] = [Number(values.scale), Number(values.runs)];
const isName = (word) => cases.some(({ name }) => name === word);
const matches = (word) => cases.filter(({ name }) => (isName(word) ? name === word : name.includes(word)));
const understood =
  Object.keys(values).every((key) => key in options) && positionals.every((word) => matches(word).length > 0);
if (!understood || !(scale > 0) || !(runs >= 1)) {
  console.error(usage);
  process.exit(values.help ? 0 : 2);
}

// Ending through `exit` lets the PostgreSQL server be stopped.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}; Node ${process.version}; median of ${runs}\n`);
printRow(['Case', 'Input', 'Waybill', 'Peer', "Peer's run", "Waybill's speed", 'Target']);
printRow(Array(7).fill('---'));
for (const chosen of positionals.length === 0 ? cases : new Set(positionals.flatMap(matches))) {
  try {
    printRow(runCase(chosen, scale, runs));
  } catch (error) {
    console.error(`${chosen.name}: ${error.message}`);
    process.exitCode = 1;
  }
  // Signals are heard only between cases, which block.
  await new Promise(setImmediate);
}
