// The layouts that are shipped, with their samples. Paths are from the project's root.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { layoutAt, read } from './codec.ts';

const inFolder = (folder, test = /./) =>
  readdirSync(folder)
    .filter((name) => test.test(name))
    .map((name) => `${folder}/${name}`);
const examples = inFolder('examples', /^[^.]+$/);
export const shipped = [...examples, 'template']
  .flatMap((folder) => inFolder(`${folder}/layouts`, /\.yaml$/))
  .concat(inFolder('formats', /\.yaml$/));

/** A layout's samples are the files beside it that it accepts. One that is only ever written has its sample in test/samples. */
export async function samplesOf(path) {
  const layout = layoutAt(path);
  const folder = path.startsWith('formats') ? 'formats/samples' : path.replace(/layouts\/.*/, 'samples');
  const samples = [];
  for (const file of [...inFolder(folder), ...inFolder('test/samples')]) {
    const { rows, report } = await read(layout, readFileSync(file), { name: basename(file), parents: true });
    if (report.errors + report.warnings === 0) samples.push({ file, name: basename(file), rows });
  }
  return { layout, samples };
}

export const withoutLines = (rows) => rows.map(({ _line, ...row }) => row);
const withoutNulls = (row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));

/**
 * Where a count takes in continuation records, it depends on how lines are broken. Reading checks it all the same.
 * A delimited record is written with all its cells, so one that a short record lacked comes back empty.
 */
export const comparable = ({ framing }, rows) =>
  withoutLines(rows)
    .map((row) => (framing.continuation ? { ...row, record_count: null } : row))
    .map((row) => (framing.format === 'delimited' ? withoutNulls(row) : row));
