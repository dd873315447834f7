import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { fuzz, TARGETS } from './fuzz.ts';

const USAGE = `Usage: npm run fuzz -- [TARGET...] [--seed N] [--seconds 60 | --rounds N]
       npm run fuzz -- TARGET --case N
Targets: ${Object.keys(TARGETS).join(', ')}`;

const options = Object.fromEntries(['seed', 'seconds', 'rounds', 'case'].map((name) => [name, { type: 'string' }]));
const { values, positionals } = parseArgs({ options, allowPositionals: true, strict: false });
const understood =
  Object.entries(values).every(([name, value]) => name in options && /^\d+$/.test(value)) &&
  positionals.every((name) => Object.hasOwn(TARGETS, name)) &&
  (values.case === undefined || positionals.length === 1);
if (!understood) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const numbers = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
const { seed = randomInt(2 ** 31), rounds, seconds = rounds === undefined ? 60 : undefined, case: only } = numbers;
if (only === undefined) console.log(`Seed ${seed}`);
const { counts, failures } = await fuzz({
  ...{ seed, rounds, seconds, only, folder: '.cache/fuzz' },
  targets: positionals.length > 0 ? positionals : undefined,
  onFailure({ target, seed, about, failure, path }) {
    console.log(
      `\nFAILED: npm run fuzz -- ${target} --case ${seed}\n${about}\nThe shrunk input is ${path}\n${failure}`,
    );
  },
});
console.table(counts);
process.exitCode = failures.length > 0 ? 1 : 0;
