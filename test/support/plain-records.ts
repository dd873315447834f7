// Random fixed-width files, and a slow reading of their records that shares nothing with the codec.
import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { ebcdicTable } from '../../src/contract/ebcdic.ts';
import { layoutOf } from './codec.ts';
import { INVALID, rawField, spelledField } from './plain-fields.ts';

const EBCDIC = ebcdicTable('cp037');

function western(bytes) {
  const text = iconv.decode(bytes, 'windows-1252');
  const reallyUtf8 =
    isUtf8(bytes) &&
    /[\xc2-\xc5\xe0-\xff]|[\x80-\xff]{4}/.test(bytes.toString('latin1')) &&
    bytes.every((byte) => byte >= 32);
  return reallyUtf8 || text.includes('\uFFFD') ? undefined : text;
}

const ENCODINGS = {
  ascii: { letters: '', encode: Buffer.from, decode: (bytes) => (isAscii(bytes) ? bytes.toString() : undefined) },
  'utf-8': { letters: 'é€😀', encode: Buffer.from, decode: (bytes) => (isUtf8(bytes) ? bytes.toString() : undefined) },
  'windows-1252': { letters: 'é€', encode: (text) => iconv.encode(text, 'windows-1252'), decode: western },
  cp037: {
    letters: 'é¢',
    encode: (text) => Buffer.from([...text].map((character) => EBCDIC.indexOf(character))),
    decode: (bytes) => [...bytes].map((byte) => EBCDIC[byte]).join(''),
  },
};

function padded(field, { encode }) {
  const made = field.make();
  if (field.isRaw) return made;
  const bytes = encode(made).length > field.width ? encode(made.replace(/[^ -~]/gu, 'x')) : encode(made);
  const padding = encode(field.pad.repeat(field.width - bytes.length));
  return Buffer.concat(field.align === 'left' ? [bytes, padding] : [padding, bytes]);
}

function plainValue(field, bytes, { decode }) {
  if (field.isRaw) return field.read(bytes);
  let text = decode(bytes);
  if (text === undefined) return INVALID;
  if (field.isText || !text.replaceAll('\0', '')) while (text.endsWith('\0')) text = text.slice(0, -1);
  if (/^ *$/.test(text)) return null;
  if (field.pad !== '0')
    text = text.replace(new RegExp(field.align === 'left' ? `[${field.pad}]+$` : `^[${field.pad}]+`), '');
  return text === '' ? null : field.read(text);
}

/** The first byte is a constant, and the second says whether the conditional fields are there. */
export function plainRecord(fields, bytes, encoding) {
  const full = encoding.decode(bytes.subarray(1, 2)) === 'F';
  const [row, faulty] = [{ kind: full ? 'F' : 'S' }, []];
  let at = 2;
  for (const field of fields.filter(({ presence }) => full || presence !== 'when')) {
    const value = plainValue(field, bytes.subarray(at, at + field.width), encoding);
    const required = field.presence === 'required' ? full : field.presence !== 'optional';
    if (value === INVALID || (value === null && required)) faulty.push(field.name);
    row[field.name] = value;
    at += field.width;
  }
  return { row, faulty };
}

export function randomFile(dice, count, names = Object.keys(ENCODINGS)) {
  const name = dice.pick(names);
  const encoding = ENCODINGS[name];
  const unbroken = name === 'cp037' || dice.oneIn(4);
  const presences = ['always', 'always', 'optional', 'required', ...(dice.oneIn(3) ? ['when'] : [])];
  const blank = encoding.encode(' ')[0];
  const fields = dice.many(count, (i) => ({
    ...(unbroken && dice.oneIn(4) ? rawField(dice, blank) : spelledField(dice, true, encoding.letters)),
    name: `f${i}`,
    presence: dice.pick(presences),
  }));
  const conditions = {
    optional: { optional: true },
    required: { required: "kind = 'F'" },
    when: { when: "kind = 'F'" },
  };
  const items = fields.map(({ name, keys, presence }) => ({ name, ...keys, ...conditions[presence] }));
  const source = {
    format: 'fixed',
    encoding: name,
    line_end: unbroken ? 'none' : 'lf',
    records: { row: [{ is: 'R' }, { name: 'kind', width: 1 }, ...items] },
  };

  const records = dice.many(40, (line) => {
    const kind = dice.pick('FS');
    const present = fields.filter(({ presence }) => kind === 'F' || presence !== 'when');
    const parts = present.map((field) => (dice.oneIn(12) ? Buffer.alloc(field.width, blank) : padded(field, encoding)));
    const bytes = Buffer.concat([encoding.encode(`R${kind}`), ...parts]);
    for (let left = line < 5 || bytes.length === 2 ? 0 : dice.below(3 + count / 10); left > 0; left--) {
      const byte = dice.oneIn(4) ? dice.below(256) : encoding.encode(dice.pick('0019  +-.,*:/{}AJ\t\0'))[0];
      if (![10, 13, 26].includes(byte)) bytes[dice.between(2, bytes.length - 1)] = byte;
    }
    return bytes;
  });
  const lineEnd = Buffer.from(unbroken ? '' : dice.pick(['\n', '\r\n']));
  return {
    layout: layoutOf(JSON.stringify(source)),
    content: Buffer.concat(records.flatMap((bytes) => [bytes, lineEnd])),
    expected: records.map((bytes) => plainRecord(fields, bytes, encoding)),
    items,
    ...{ records, lineEnd, fields, encoding },
  };
}
