import { ABSENT, DETAIL, ENTRY, HEAP, lineOf, VALUE } from '../../codec/batch.ts';
import { parentNames } from '../../contract/groups.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import { putAscii, putInteger } from '../spelling.ts';
import type { Encoder, Table } from '../table.ts';
import {
  CELL_BYTES,
  type Line,
  linesEncoder,
  literalCode,
  narrowCode,
  stateCode,
  textCode,
  wideCode,
} from './lines.ts';
import { copyUnmarked, marksOf } from './marks.ts';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const needsEscape = marksOf([...Array(0x20).keys(), QUOTE, BACKSLASH]);
const escapes = Array.from({ length: BACKSLASH + 1 }, (_, code) =>
  JSON.stringify(String.fromCharCode(code)).slice(1, -1),
);

/** What stands between a string's quotes. */
function putString(out: DataView, at: number, source: DataView, start: number, end: number): number {
  if (copyUnmarked(out, at, source, start, end, needsEscape)) return at + end - start;
  let next = at;
  for (let index = start; index < end; index++) {
    const byte = source.getUint8(index);
    if (needsEscape[byte]) next = putAscii(out, next, escapes[byte]!);
    else out.setUint8(next++, byte);
  }
  return next;
}

const keyOf = (name: string): string => `,${JSON.stringify(name)}:`;

function memberCode(field: Field): Code {
  const { kind } = field.type;
  const [key, state] = [keyOf(field.name!), stateCode(field)];
  const quoted = (value: Code): Code => js`${literalCode(`${key}"`)} ${value} ${literalCode('"')}`;
  const none = js`if (${state} !== ${ABSENT}) { ${literalCode(`${key}null`)} }`;
  if (kind === 'text') return js`if (${state} <= ${HEAP}) { ${quoted(textCode(field, putString))} } else ${none}`;
  // JSON has a type that holds only these exactly.
  const bare = kind === 'integer' || kind === 'flag';
  return js`if (${state} === ${VALUE}) { ${bare ? [literalCode(key), narrowCode(field)] : quoted(narrowCode(field))} }
    else if (${state} === ${HEAP}) { ${quoted(wideCode(field))} } else ${none}`;
}

function lineFor(layout: Layout, type: RecordType): Line {
  const opening = `{"_record":${JSON.stringify(type.name)}${keyOf('_line')}`;
  // By position in the structure, where the type alone does not tell which element a record was in.
  const parents = [...(parentNames(layout, type.index) ?? [])].flatMap(([position, name]) =>
    name ? [{ position, member: keyOf('_in') + JSON.stringify(name) }] : [],
  );
  const cases = parents.map(({ position, member }) => js`case ${position}: ${literalCode(member)} break;`);
  const literals = [opening, ...parents.map(({ member }) => member), ...type.fields.map(({ name }) => keyOf(name!))];
  return {
    type,
    bytes: Buffer.byteLength(literals.join('')) + CELL_BYTES,
    parts: [
      js`${literalCode(opening)} at = ${putInteger}(out, at, ${lineOf}(batch, record));
        switch (batch.index[record * ${ENTRY} + ${DETAIL}]) { ${cases} }`,
      ...type.fields.map(memberCode),
      literalCode('}\n'),
    ],
  };
}

/** One JSON object a line. */
export const jsonlEncoder = (layout: Layout, { types }: Table): Encoder =>
  linesEncoder(types.map((type) => lineFor(layout, layout.records[type]!)));
