// Holds Waybill to the expected.json of each folder of public files. `npm run formats` runs it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { layoutOf, read } from '../support/codec.ts';
import { aba, bai2, camt053, nacha } from './banks.ts';
import { departures } from './departures.ts';
import { nem12 } from './meters.ts';
import { copybook, copybookLayout, csv, csvLayout } from './tables.ts';

const home = process.env.WAYBILL_PUBLIC_FORMATS ?? '../shared/formats';
const summaries = { aba, bai2, camt053, copybook, csv, nacha, nem12 };
const madeLayouts = { copybook: copybookLayout, csv: csvLayout };
/** The keys of an expectation that are about the file, and not about a reading of it. */
const REMARKS = new Set(
  `problems note source_project_says derived physical line_lengths lines filler_records padded_to_block
  hash_exceeds_10_digits namespace xsd_valid reconciliation_problems reconciles entry_amounts_agree_with_source_json
  agrees_with_source_json copybook encoding rows_compared_with_source differences_from_source`.split(/\s+/),
);

/** Decimals are compared by value, and units of measure in any case. */
function plain(value, key) {
  if (typeof value !== 'string') return value;
  if (key === 'uom') return value.toUpperCase();
  return /^-?\d+\.\d+$/.test(value) ? value.replace(/\.?0*$/, '') : value;
}

function differences(actual, expected, path = []) {
  if (!(actual instanceof Object && expected instanceof Object)) {
    const same = plain(actual, path.at(-1)) === plain(expected, path.at(-1));
    return same ? [] : [{ path: path.join('.'), actual, expected }];
  }
  const keys = new Set([...Object.keys(expected), ...(path.length ? Object.keys(actual) : [])]);
  return [...keys].flatMap((key) => (REMARKS.has(key) ? [] : differences(actual[key], expected[key], [...path, key])));
}

async function faultsOf(format, name, expected) {
  const folder = join(home, format);
  const layout = layoutOf(madeLayouts[format]?.(folder, expected) ?? readFileSync(`formats/${format}.yaml`, 'utf8'));
  const bytes = readFileSync(join(folder, name));
  const reading = await read(layout, bytes, { name });
  const summary = await summaries[format](reading, expected, { layout, bytes });
  const found = differences({ valid: reading.report.errors === 0, ...summary }, expected);
  const departure = departures.find(({ file }) => file === `${format}/${name}`);
  const others = found.filter(({ path }) => path === 'valid' || !departure?.paths.test(path));
  if (departure && others.length === found.length) return ['its departure is no longer needed'];
  if (departure) console.log(`  ${departure.file} departs: ${departure.reason}`);
  return others.map(
    ({ path, actual, expected }) => `${path} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`,
  );
}

if (!existsSync(home)) {
  console.error(`There are no public files at ${home}. Set WAYBILL_PUBLIC_FORMATS to their folder.`);
  process.exit(2);
}
for (const format of Object.keys(summaries)) {
  const files = Object.entries(JSON.parse(readFileSync(join(home, format, 'expected.json'), 'utf8')).files);
  let passed = 0;
  for (const [name, expected] of files) {
    const faults = await faultsOf(format, name, expected);
    for (const fault of faults) console.log(`  ${format}/${name} FAILS: ${fault}`);
    if (faults.length) process.exitCode = 1;
    else passed++;
  }
  console.log(`${format}: ${passed} of ${files.length} files pass`);
}
