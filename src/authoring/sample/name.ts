import { readFileName, spellFileName } from '../../codec/file-name.ts';
import { Fault } from '../../codec/types/field-type.ts';
import { globs } from '../../contract/glob.ts';
import type { Field, Layout } from '../../contract/model.ts';
import type { Value } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { Dice } from './dice.ts';
import { drawOf } from './draw.ts';
import { formulaOf } from './terms.ts';
import { roomOf } from './values.ts';

export interface Naming {
  readonly seed: number;
  readonly day: number;
  /** Patterns with `*` and `?` that the name should fit too. */
  readonly matches: readonly string[];
}

const EXTENSIONS = { fixed: 'txt', delimited: 'csv', xml: 'xml' };

/** The field that must equal a part of the name says best what that part can be. */
function echoOf(layout: Layout, part: Field): Field | undefined {
  const echoes = layout.records.flatMap((record) =>
    record.fields.filter((field) => {
      const formula = formulaOf(record, field);
      return formula?.node === 'reference' && formula.target.of === 'file' && formula.target.field === part.name;
    }),
  );
  return echoes.find((field) => field.type.kind === part.type.kind && !field.value);
}

function partValue(layout: Layout, field: Field, { seed, day }: Naming, attempt: number): Value {
  const { name = '', type, location } = field;
  const dice = new Dice(seed, `name ${name} ${attempt}`);
  const echo = echoOf(layout, field);
  if (type.kind === 'integer' && !echo?.codes && !/day|year|week|month/.test(name) && attempt < 2)
    return seed % 10 ** Number(location.width ?? 15);
  const sized = { ...field, ...echo, type: { ...type, size: Math.min(roomOf(field), echo ? roomOf(echo) : 6) } };
  const draw = drawOf(type.kind === 'text' ? sized : (echo ?? field), dice, { day });
  const value = attempt < 2 ? draw.usual() : draw.any();
  return typeof value === 'string' ? value.replaceAll(' ', '').padEnd(Number(location.width ?? 0), '0') : value;
}

function fromTemplate(layout: Layout, naming: Naming, attempt: number): string {
  const template = layout.fileName!;
  const parts = template.parts.flatMap((part) => (typeof part === 'object' && part.field.name ? part : []));
  const drawn = parts.filter(({ field, fallback }) => fallback === undefined || field.type.kind !== 'text');
  const name = spellFileName(
    template,
    new Map(drawn.map(({ field }) => [field.name!, partValue(layout, field, naming, attempt)])),
  );
  if (name instanceof Fault)
    throw new Failure('usage', `no name can be made from ${template.text}, since ${name.cause}`);
  return name;
}

/** A name that the layout demands, and that its interface collects where the two can agree. */
export function sampleName(layout: Layout, naming: Naming, attempt: number): string {
  const stem = `${layout.name}_${String(naming.seed).padStart(3, '0')}`;
  const own = layout.fileName ? fromTemplate(layout, naming, attempt) : `${stem}.${EXTENSIONS[layout.framing.format]}`;
  const dot = own.lastIndexOf('.');
  const others = naming.matches.flatMap((match) =>
    [own.slice(0, dot), own.slice(own.indexOf('_'))].map((filling) =>
      match
        .replace('*', () => filling)
        .replaceAll('*', '')
        .replaceAll('?', '0'),
    ),
  );
  const suits = (name: string): boolean =>
    !readFileName(layout, name).finding &&
    !/[/\\]/.test(name) &&
    name.includes('.') &&
    naming.matches.every((match) => globs([match]).test(name));
  return [own, ...others].find(suits) ?? own;
}
