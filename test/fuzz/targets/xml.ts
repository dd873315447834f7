// XML against saxes: both take the same documents, and find the same text and attributes in them.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { read } from '../../support/codec.ts';
import { bySaxes, documentOf, foolsSaxes, layout, MARKUP, NOISE } from '../../support/plain-xml.ts';
import { agree } from '../agree.ts';
import { sizesOf, type Target } from '../case.ts';
import { mutate } from '../mutate.ts';

const SAMPLES = [
  'formats/samples/camt053.xml',
  'examples/purchase-orders/samples/po_0001.xml',
  'examples/epod-ttm/samples/import_0001.xml',
].map((path) => readFileSync(path));

/** saxes is handed text, so it knows no encoding. We take a final Ctrl-Z, and refuse a DOCTYPE. */
const isComparable = (document) =>
  !foolsSaxes(document) && !/encoding\s*=\s*.(?!utf-8["'])|\x1a|<!DOCTYPE/i.test(document);

export const xml: Target = (dice) => {
  const sizes = sizesOf(dice);
  async function check(bytes) {
    const { rows, report } = await read(layout, bytes, sizes);
    const document = bytes.toString();
    const expected = isUtf8(bytes) ? bySaxes(document) : undefined;
    const ours = report.errors ? undefined : rows.map(({ _record, _line, ...row }) => row);
    // A sound document can still pass a limit, or hold a control character that no text field takes.
    const isRefusedAnyway = expected && report.findings.some(({ code }) => code !== 'malformed');
    if (isComparable(document) && !isRefusedAnyway) agree('saxes reads it differently', ours, expected);
    return report.errors === 0;
  }
  const content = dice.oneIn(3) ? dice.pick(SAMPLES) : documentOf(dice, dice.between(1, 4));
  return { about: JSON.stringify(sizes), bytes: mutate(dice, content, [...NOISE, ...MARKUP]), check };
};
