// The shipped layouts over their own samples. Every way of reading a file must give one result.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Reader } from '../../../src/reading/reader.ts';
import { lineageOf, read } from '../../support/codec.ts';
import { MARKUP, NOISE } from '../../support/plain-xml.ts';
import { comparable, samplesOf, shipped, withoutLines } from '../../support/shipped.ts';
import { write } from '../../support/writing.ts';
import { agree } from '../agree.ts';
import { sizesOf, type Target } from '../case.ts';
import { mutate } from '../mutate.ts';

const [alone, shared] = [new Reader({ workers: 0 }), new Reader({ workers: 2, shareFrom: 0 })];
const loaded = new Map();

export async function sampleOf(dice, path = dice.pick(shipped)) {
  if (!loaded.has(path)) loaded.set(path, await samplesOf(path));
  const { layout, samples } = loaded.get(path);
  const { file, name } = dice.pick(samples);
  return { path, layout, name, content: readFileSync(file) };
}

/** An excerpt is cut from whatever the batch holds. */
const outcome = ({ report }) => [
  ...report.findings.map(({ excerpt, ...finding }) => finding),
  { ...report, findings: undefined },
];

async function agreeOnWorkers(layout, source, batchBytes) {
  const ours = await lineageOf(layout, shared.read(layout, source, { values: true, batchBytes }));
  const expected = await lineageOf(layout, alone.read(layout, source, { values: true }));
  agree('workers change the rows', [ours.rows, ours.lineage], [expected.rows, expected.lineage]);
  agree('workers change the findings', outcome(ours), outcome(expected));
}

async function agreeOnceWritten(layout, name, rows) {
  const { bytes } = await write(layout, withoutLines(rows), { name });
  // Some of what is read leniently cannot be written, and the writer says so.
  if (!bytes) return;
  const back = await read(layout, bytes, { name, parents: true });
  agree(
    'what was written is refused',
    back.findings.filter(({ severity }) => severity === 'error'),
    [],
  );
  agree('what was written reads differently', comparable(layout, back.rows), comparable(layout, rows));
}

export const samples: Target = async (dice, scratch) => {
  const { path, layout, name, content } = await sampleOf(dice);
  const [sizes, onWorkers] = [sizesOf(dice), dice.oneIn(10)];
  async function check(bytes) {
    const whole = await read(layout, bytes, { name, parents: true });
    const cut = await read(layout, bytes, { name, parents: true, ...sizes });
    agree('cutting changes the rows', cut.rows, whole.rows);
    agree('cutting changes the findings', outcome(cut), outcome(whole));
    agree(
      'checking finds other faults than loading',
      outcome(await read(layout, bytes, { name, values: false })),
      outcome(whole),
    );
    if (onWorkers) {
      writeFileSync(join(scratch, 'sample'), bytes);
      await agreeOnWorkers(
        layout,
        { name, path: join(scratch, 'sample') },
        Math.max(sizes.batchBytes, bytes.length >> 4),
      );
    }
    if (whole.findings.length === 0) await agreeOnceWritten(layout, name, whole.rows);
    return whole.report.errors === 0;
  }
  const words = layout.framing.format === 'xml' ? [...NOISE, ...MARKUP] : [];
  return { about: `${name} by ${path}, ${JSON.stringify(sizes)}`, bytes: mutate(dice, content, words), check };
};
