// A layout's records as TypeScript types, for programs that use the library.
import { parentNames } from '../contract/groups.ts';
import type { Field, Layout, RecordType } from '../contract/model.ts';
import { mayBeAbsent, mayBeEmpty, versionsOf } from '../contract/shape.ts';
import { isNeeded } from '../contract/uses.ts';
import { fieldValue, type Value } from '../expression/value.ts';

/** Every integer of this many digits is exact as a number. */
const SAFE_DIGITS = 15;
const FORMS = { date: 'yyyy-MM-dd', time: 'HH:mm:ss', timestamp: 'yyyy-MM-ddTHH:mm:ss' };

const pascalCase = (name: string): string =>
  name.replace(/(?:^|[^A-Za-z0-9]+)([A-Za-z0-9]?)/g, (_, letter: string) => letter.toUpperCase()).replace(/^\d/, '_$&');
const union = (members: readonly string[]): string => [...new Set(members)].join(' | ');
const literal = (value: unknown): string => (typeof value === 'bigint' ? `${value}n` : JSON.stringify(value));

function comment(text: string | undefined, indent = ''): string[] {
  return text ? [`${indent}/** ${text.replace(/\s+/g, ' ').trim().replaceAll('*/', '*\\/')} */`] : [];
}

/** The only values that the field can hold, where the layout lists them and nothing can bring in another. */
function listed(field: Field): readonly Value[] | undefined {
  const { codes, constants, severity, type, default: fallback } = field;
  if (severity !== 'error' || field.value || (fallback && fallback.node !== 'literal')) return undefined;
  if (codes) return fallback ? [...codes, fallback.value] : codes;
  const named = constants?.filter((constant) => constant.trim() !== '');
  const areExact = type.kind === 'text' && !field.means.length && named?.every((text) => text === text.trim());
  return areExact && named?.length ? named : undefined;
}

function typesOf(field: Field): string[] {
  const { kind, precision } = field.type;
  const values = listed(field);
  if (values) return values.map((value) => literal(fieldValue(value, field.type)));
  if (kind === 'integer') return precision > SAFE_DIGITS ? ['number', 'bigint'] : ['number'];
  return [kind === 'flag' ? 'boolean' : 'string'];
}

function noteOf({ description, type: { kind, scale } }: Field): string {
  const form = kind === 'decimal' ? `A decimal with ${scale} places.` : FORMS[kind as keyof typeof FORMS];
  return [description, form].filter(Boolean).join(' ');
}

function member(record: RecordType, field: Field, optional: boolean, nullable: boolean): string[] {
  const types = [...versionsOf(record, field).flatMap(typesOf), nullable && 'null', optional && 'undefined'];
  const type = union(types.filter((each) => each !== false));
  return [...comment(noteOf(field), '  '), `  ${field.name}${optional ? '?' : ''}: ${type};`];
}

function parentMember(layout: Layout, record: RecordType): string[] {
  const names = parentNames(layout, record.index);
  return names ? [`  _in?: ${union([...names.values(), undefined].map((name) => String(literal(name))))};`] : [];
}

function readMembers(layout: Layout, record: RecordType): string[] {
  return [
    `  _record: ${literal(record.name)};`,
    '  _line: number;',
    ...record.fields.flatMap((field) =>
      member(record, field, mayBeAbsent(layout, record, field), mayBeEmpty(record, field)),
    ),
  ];
}

function writeMembers(layout: Layout, record: RecordType): string[] {
  return [
    `  _record${layout.records.length === 1 ? '?' : ''}: ${literal(record.name)};`,
    '  _line?: number;',
    ...record.fields.flatMap((field) => member(record, field, !isNeeded(record, field), !isNeeded(record, field))),
  ];
}

/** `name` is the type to give `loadLayout`. */
export function typescriptOf(layout: Layout): { readonly name: string; readonly text: string } {
  const name = `${pascalCase(layout.name)}Layout`;
  const stems = ['Any'];
  for (const record of layout.records) {
    let stem = pascalCase(record.name);
    while (stems.includes(stem)) stem += '_';
    stems.push(stem);
  }
  const own = stems.slice(1);
  const declare = (suffix: string, membersOf: typeof readMembers): string[][] => [
    [`export type Any${suffix} = ${union(own.map((stem) => stem + suffix))};`],
    ...layout.records.map((record) => [
      ...comment(record.description),
      `export interface ${own[record.index]}${suffix} {`,
      ...membersOf(layout, record).toSpliced(2, 0, ...parentMember(layout, record)),
      '}',
    ]),
  ];
  const blocks = [
    ['// Made by `waybill types`. Run that again when the layout changes.'],
    [...comment(layout.description), `export interface ${name} {`, '  read: AnyRecord;', '  write: AnyRow;', '}'],
    ['// Records, as they are read.'],
    ...declare('Record', readMembers),
    ['// Rows, as they are given for writing. Counts, totals and constants may be left out.'],
    ...declare('Row', writeMembers),
  ];
  return { name, text: `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n` };
}
