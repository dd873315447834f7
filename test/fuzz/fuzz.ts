import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { diceFrom } from '../support/dice.ts';
import { HANG, type Outcome, Watched } from './watched.ts';

/** How many cases each target has in a round. The cheaper ones have more. */
export const TARGETS = {
  ...{ samples: 10, fixed: 10, ebcdic: 10, delimited: 10, xml: 10, xlsx: 3 },
  ...{ expressions: 10, layouts: 1, contracts: 1, copybooks: 2, archive: 5, names: 10 },
};

export interface Options {
  readonly seed: number;
  readonly targets?: readonly string[];
  readonly rounds?: number;
  readonly seconds?: number;
  /** Runs only the case of this seed. */
  readonly only?: number;
  readonly patience?: number;
  /** Tries at a smaller input, for each failure. */
  readonly shrinks?: number;
  /** A file of the source, and some text in it with what takes its place, to show that a fault is found. */
  readonly plant?: readonly [path: string, sound: string, faulty: string];
  /** Takes the failures' inputs. */
  readonly folder: string;
  readonly onFailure?: (failure) => void;
}

function planted([path, sound, faulty]) {
  const contents = readFileSync(path, 'utf8');
  if (!contents.includes(sound)) throw new Error(`${path} no longer holds ${sound}`);
  const onLoad = (file) =>
    file.path === resolve(path) ? { contents: contents.replace(sound, faulty), loader: 'ts' } : null;
  return { name: 'plant', setup: (plugin) => plugin.onLoad({ filter: /\.ts$/ }, onLoad) };
}

const kindOf = ({ failure }: Outcome) => failure?.split('\n')[0].replace(/\d+/g, 'N');

/** Takes out ever smaller runs of bytes, for as long as the failure stays the same. */
async function shrunk(first: Outcome, tries: number, run: (bytes: Uint8Array) => Promise<Outcome>): Promise<Outcome> {
  let [best, left] = [first, tries];
  for (let size = Math.ceil(best.bytes.length / 2); size > 0; size >>= 1) {
    for (let at = 0; at < best.bytes.length && left > 0; left--) {
      const outcome = await run(Buffer.concat([best.bytes.subarray(0, at), best.bytes.subarray(at + size)]));
      if (kindOf(outcome) === kindOf(first)) best = outcome;
      else at += size;
    }
  }
  return best;
}

function* casesOf({ seed, targets = Object.keys(TARGETS), rounds = Infinity, seconds = Infinity, only }: Options) {
  if (only !== undefined) return yield [targets[0], only];
  const [dice, deadline] = [diceFrom(seed), performance.now() + 1000 * seconds];
  for (let round = 0; round < rounds && performance.now() < deadline; round++)
    for (const target of targets) yield* dice.many(TARGETS[target], () => [target, dice.below(2 ** 31)]);
}

/** Gives the counts for each target, and the first failure of each kind. Run it from the project's root. */
export async function fuzz(options: Options) {
  const { folder, plant, patience = 10, shrinks = 1000 } = options;
  // The bundle must lie inside the project, to find its packages.
  mkdirSync('.cache', { recursive: true });
  const scratch = resolve(mkdtempSync('.cache/fuzzing-'));
  const outfile = join(scratch, 'worker.mjs');
  const watched = new Watched(outfile, scratch, patience);
  const [counts, failures] = [{}, new Map()];
  try {
    const bundling = { bundle: true, platform: 'node', format: 'esm', packages: 'external' } as const;
    await build({ ...bundling, entryPoints: ['test/fuzz/worker.ts'], outfile, plugins: plant ? [planted(plant)] : [] });
    for (const [target, seed] of casesOf(options)) {
      const outcome = await watched.run(target, seed);
      if (!outcome.bytes) throw new Error(`${target} could not make case ${seed}: ${outcome.failure}`);
      counts[target] ??= { taken: 0, refused: 0, failed: 0 };
      counts[target][outcome.failure ? 'failed' : outcome.taken ? 'taken' : 'refused']++;
      const kind = `${target} ${kindOf(outcome)}`;
      if (!outcome.failure || failures.has(kind)) continue;
      // Each try at a hang may take the watchdog's whole patience.
      const tries = outcome.failure === HANG ? Math.min(shrinks, 8) : shrinks;
      const { about, bytes, failure } = await shrunk(outcome, tries, (less) => watched.run(target, seed, less));
      const path = join(folder, `${target}-${seed}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, bytes);
      failures.set(kind, { target, seed, about, failure, path });
      options.onFailure?.(failures.get(kind));
      if (plant) break;
    }
  } finally {
    await watched.close();
    rmSync(scratch, { recursive: true });
  }
  return { counts, failures: [...failures.values()] };
}
