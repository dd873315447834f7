// What the examples' generators share. `waybill init --example` puts a copy beside the generator.
import { appendFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

/** A function that gives whole numbers from `low` to `high`, by xorshift. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (low, high) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return low + Math.floor(((state >>> 0) / 2 ** 32) * (high - low + 1));
  };
}

export const digits = (value, width) => String(value).padStart(width, '0');

/** Writes a piece at a time, so that memory does not grow with the file. */
export function write(path, pieces) {
  writeFileSync(path, '');
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length < 1 << 20) continue;
    appendFileSync(path, text);
    text = '';
  }
  appendFileSync(path, text);
}

// Each reads an option's text, and gives undefined if it will not do.
export const whole = (text) => (/^\d+$/.test(text) ? Number(text) : undefined);
export const realDate = (text) => (new Date(text).toJSON()?.slice(0, 10) === text ? text : undefined);
export const matching = (pattern) => (text) => (pattern.test(text) ? text : undefined);

function optionsOf(readers) {
  const options = Object.fromEntries(Object.keys(readers).map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ options });
  if (values.out === undefined) throw new Error('--out is needed');
  for (const [name, text] of Object.entries(values)) {
    values[name] = readers[name](text);
    if (values[name] === undefined) throw new Error(`--${name} cannot be ${text}`);
  }
  return values;
}

/** If the module at `url` was run as a command, calls `generate` with `--out`, `--seed` and the other options. */
export function runAsCommand(url, usage, readers, generate) {
  if (process.argv[1] !== fileURLToPath(url)) return;
  if (process.argv.includes('--help')) return console.log(usage);
  try {
    console.log(JSON.stringify(generate(optionsOf({ out: matching(/./), seed: whole, ...readers }))));
  } catch (error) {
    console.error(`${error.message}\n${usage}`);
    process.exitCode = 2;
  }
}
