import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { read } from '../support/codec.ts';
import { folderWith, root, shell, waybill } from '../support/waybill.ts';
import { write } from '../support/writing.ts';
import { builtIn, SAMPLES } from './samples.ts';

const samplePath = (format) => join(root, 'formats', 'samples', SAMPLES[format]);

describe.each(Object.keys(SAMPLES))('%s', (format) => {
  it('accepts its sample with no workspace and no finding', () => {
    const { files } = waybill(['check', format, samplePath(format), '--json'], { cwd: folderWith() }).json();
    expect(files).toMatchObject([{ status: 'accepted', findings: [] }]);
  });

  it('reads the same rows one byte at a time', async () => {
    const { layout, text, sample } = builtIn(format);
    expect((await read(layout, text, { piece: 1 })).rows).toEqual((await sample()).rows);
  });

  it('computes the counts and totals that rows leave out', async () => {
    const { layout, sample } = builtIn(format);
    const { rows } = await sample();
    const computed = (row) =>
      layout.records
        .find(({ name }) => name === row._record)
        .rules.flatMap(({ kind, severity, field }) => (kind === 'equals' && severity === 'error' ? [field] : []));
    const bare = rows.map((row) =>
      Object.fromEntries(Object.entries(row).filter(([key]) => !computed(row).includes(key))),
    );
    const [whole, filled] = [await write(layout, rows), await write(layout, bare)];
    expect(filled).toMatchObject({ findings: [], text: whole.text });
  });

  it('writes what it converted', async () => {
    const line = `waybill convert ${format} ${samplePath(format)} --to jsonl > rows.jsonl && waybill write ${format} rows.jsonl`;
    const { stdout, stderr } = shell(line, { cwd: folderWith() });
    const { layout, text, sample } = builtIn(format);
    // BAI2 counts continuation records, and the writer chooses its own.
    const values = ({ rows, findings }) => [findings, rows.map(({ _line, record_count, ...row }) => row)];
    expect(values(await read(layout, stdout)), stderr).toEqual(values(await sample()));
    if (layout.framing.format === 'fixed') expect(stdout).toBe(text);
  });
});

describe('a layout that extends a built-in format', () => {
  const findingsUnder = (layout, format) =>
    waybill(['check', 'ours.yaml', samplePath(format), '--json'], { cwd: folderWith({ 'ours.yaml': layout }) })
      .json()
      .files[0].findings.map(({ line, code, field }) => [line, code, field]);

  it('adds a rule to a field', () => {
    const balanced = 'extends: aba\nrecords:\n  trailer:\n    - { name: net_total, check: net_total = 0 }';
    expect(findingsUnder(balanced, 'aba')).toEqual([[5, 'check', 'net_total']]);
  });

  it("changes one record's copy of an included field", () => {
    const credits = 'extends: nacha\nrecords:\n  entry:\n    - { name: transaction_code, codes: [22, 26] }';
    expect(findingsUnder(credits, 'nacha')).toEqual([[4, 'code', 'transaction_code']]);
  });

  it('changes a field set for every record that includes it', () => {
    const mixed = 'extends: nacha\nfield_sets:\n  batch_opening:\n    - { name: service_class, codes: [200, 225] }';
    expect(findingsUnder(mixed, 'nacha').map(([line]) => line)).toEqual([7, 12]);
  });
});
