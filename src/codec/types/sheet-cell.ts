// What a sheet's number, date, boolean or error means to each type of field.
import type { Field } from '../../contract/model.ts';
import { isNumeric } from '../../expression/value.ts';
import type { Habits } from '../dialect.ts';
import { shownText, type TypedCell, typedCellOf } from './cell-mark.ts';
import { FORMULA_ERROR, MADE_A_DATE, UNSAVED } from './damage.ts';
import { Fault, type FieldCodec, type Reading } from './field-type.ts';
import { looseMoment } from './loose-date.ts';
import { withoutNoise } from './sheet-number.ts';

/** The decimals that matter in a number that is read as text. */
const TEXT_SCALE = 4;
const DOTTED = { loose: true, dot: 'decimal', comma: 'group', presumed: false } as const;
/** Each field and file as a number cell is read for it. Copying them for every cell cost more than the reading. */
const freeFields = new WeakMap<Field, Field>();
const dottedHabits = new WeakMap<Habits, Habits>();

export function forNumberCell(field: Field, habits: Habits): [Field, Habits] {
  if (!freeFields.has(field) && field.spelling.point !== 'implied')
    freeFields.set(field, { ...field, spelling: { ...field.spelling, point: 'free' } });
  if (!dottedHabits.has(habits)) dottedHabits.set(habits, { ...habits, ...DOTTED });
  return [freeFields.get(field) ?? field, dottedHabits.get(habits)!];
}

function readNumber({ kind, digits, shown }: TypedCell, field: Field, habits: Habits, codec: FieldCodec): Reading {
  const { type } = field;
  const sound = withoutNoise(digits, kind === 'result', isNumeric(type) ? type.scale : TEXT_SCALE);
  if (sound instanceof Fault) return sound;
  if (!isNumeric(type)) return codec.read(shown, field, habits);
  return codec.read(sound, ...forNumberCell(field, habits));
}

export function readSheetCell(text: string, field: Field, habits: Habits, codec: FieldCodec): Reading {
  const { kind } = field.type;
  // A plain whole number comes unmarked, so that the fast paths and a record's constants can take it.
  const whole = isNumeric(field.type) && /^\d{1,15}$/.test(text);
  const cell = whole ? ({ kind: 'number', digits: text, shown: text } as const) : typedCellOf(text);
  switch (cell?.kind) {
    case 'number':
    case 'result':
      return readNumber(cell, field, habits, codec);
    case 'moment':
    case 'part-date':
      if (kind === 'date' || kind === 'time' || kind === 'timestamp') return looseMoment(cell.shown, field, habits);
      if (kind !== 'text' || cell.kind === 'part-date') return MADE_A_DATE;
      break;
    case 'flag':
      if (kind === 'flag') return cell.shown === 'TRUE';
      break;
    case 'error':
      return FORMULA_ERROR;
    case 'unsaved':
      return UNSAVED;
  }
  return codec.read(shownText(text), field, habits);
}
