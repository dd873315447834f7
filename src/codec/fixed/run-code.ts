// Neighbouring fields of constant width are read by one function that makes no call, and names those that it missed.
// V8 compiles a function again whenever a path in it is first taken, and this is the costliest one to compile.
import type { Field, RecordType } from '../../contract/model.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import { PLACE_BITS } from '../batch.ts';
import { byteOf } from '../dialect.ts';
import { MARGIN } from '../memory.ts';
import type { RecordCode } from '../record-code.ts';
import { countsCharacters, fastPath } from './field-code.ts';
import { isEmptyWhenBlank, type Slot, takeBlanks, type Windows } from './windows.ts';

type Item = RecordType['items'][number];

/** Each field has a bit in a small integer, and V8 will not optimise a very long function. */
const MAX_FIELDS = 28;

/** Groups a record's items: the fields of a run together, and each other item alone. */
export function inRuns(code: RecordCode, record: RecordType, items: readonly Item[]): (Item | Field[])[] {
  const overlaid = items.map((item) => item.item === 'field' && item.location.redefines);
  const isPlain = (item: Item): item is Field =>
    item.item === 'field' &&
    typeof item.location.width === 'number' &&
    !item.location.rest &&
    !item.location.redefines &&
    !item.when &&
    !(item.name && overlaid.includes(item.name)) &&
    !code.steers(record, item) &&
    !countsCharacters(code);
  const isPlaced = ({ location }: Field): boolean => location.start !== undefined;
  const groups: (Item | Field[])[] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (!isPlain(item)) groups.push(item);
    else if (Array.isArray(last) && last.length < MAX_FIELDS && isPlaced(last[0]!) === isPlaced(item)) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

export interface RunCode {
  readonly declaration: Code;
  /** Reads the run, and leaves `p` after it. */
  readonly step: Code;
}

export function runCode(code: RecordCode, windows: Windows, record: RecordType, fields: Field[], name: Code): RunCode {
  let end = 0;
  const slots = fields.map((field): Slot => {
    const start = field.location.start ?? end;
    end = start + Number(field.location.width);
    return { id: code.sink.fields.idOf(field), start, end, emptyCell: isEmptyWhenBlank(field) ? field.cell : -1 };
  });
  const attempts = fields.map((field, bit) => {
    const slot = slots[bit]!;
    const fast = code.taking(record, field, fastPath(code, record, field, slot.end - slot.start));
    return js`p = s + ${slot.start}; end = s + ${slot.end};
      ${fast ? js`fast: { ${fast} missed -= ${2 ** bit}; }` : nothing}`;
  });
  const reach = Math.max(...slots.map((slot) => slot.end));
  const blanks = Math.imul(byteOf(code.sink.charset, ' '), 0x01010101);
  const base = fields[0]!.location.start === undefined ? js`p` : js`s`;
  // The function is not called for a run that would pass the end of the memory, so the step notes these.
  const places = fields.map((field, bit) =>
    code.place(record, field, js`${base} + ${slots[bit]!.start}`, js`${base} + ${slots[bit]!.end}`),
  );
  return {
    declaration: js`function ${name}(b, view, start, rows, c) {
      const s = start & ${PLACE_BITS}, { numbers, spans } = rows;
      c &= ${PLACE_BITS};
      let v = 0, p = 0, q = view.getUint8(s), from = 0, to = 0, end = 0, missed = ${2 ** fields.length - 1};
      ${attempts}
      return missed;
    }`,
    step: js`${places} end = ${base} + ${reach};
      if (end + ${MARGIN} > b.length) q = -1;
      else if ((q = ${name}(b, view, ${base}, rows, c)) !== 0 && end <= e)
        q = ${takeBlanks}(${slots}, q, view, ${base}, ${blanks}, states, z);
      if (q !== 0 || end > e) ${windows}.mendRun(${slots}, q, row, ${base}, e);
      p = ${base} + ${end};`,
  };
}
