import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { layoutAt, read } from '../support/codec.ts';
import { root } from '../support/waybill.ts';

export const SAMPLES = {
  nacha: 'nacha.ach',
  aba: 'aba.aba',
  bai2: 'bai2.bai',
  nem12: 'nem12.csv',
  camt053: 'camt053.xml',
};

export function builtIn(format) {
  const layout = layoutAt(join(root, 'formats', `${format}.yaml`));
  const text = readFileSync(join(root, 'formats', 'samples', SAMPLES[format]), 'utf8');
  const edited = (...edits) =>
    edits.reduce((before, [from, to]) => {
      const after = before.replace(from, to);
      if (after === before) throw new Error(`the sample has no ${from}`);
      return after;
    }, text);
  return {
    layout,
    text,
    /** Reads the sample, after each `[from, to]` replacement. */
    sample: (...edits) => read(layout, edited(...edits)),
  };
}

export const ofType = ({ rows }, type) => rows.filter((row) => row._record === type);

export const faults = ({ findings }) =>
  findings.map(({ severity, line, code, field }) => [severity, line, code, field].filter(Boolean).join(' '));
