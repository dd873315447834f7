import { crc32, deflateRawSync } from 'node:zlib';

const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);

/** A zip of these parts. `lie` can give one of them a false checksum or size. */
export function zipOf(parts, lie = () => ({})) {
  const [entries, index] = [[], []];
  let offset = 0;
  for (const [name, text] of Object.entries(parts)) {
    const packed = deflateRawSync(text);
    const { sum = crc32(text), size = Buffer.byteLength(text) } = lie(name) ?? {};
    const facts = Buffer.concat([Buffer.of(20, 0, 0, 0, 8, 0), words(0, sum, packed.length, size, name.length)]);
    entries.push(Buffer.concat([words(0x04034b50), facts, Buffer.from(name), packed]));
    index.push(words(0x02014b50), Buffer.of(20, 0), facts, Buffer.alloc(10), words(offset), Buffer.from(name));
    offset += entries.at(-1).length;
  }
  const directory = Buffer.concat(index);
  const end = words(0x06054b50, 0, entries.length * 0x10001, directory.length, offset);
  return Buffer.concat([...entries, directory, end, Buffer.alloc(2)]);
}

export const text = (value) => `<c t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`;
export const number = (value, style = 0) => `<c s="${style}"><v>${value}</v></c>`;

/** A row is its XML, or a list of cells, each of which is its XML or its text. */
function sheetOf(rows) {
  const cell = (value) => (value.startsWith('<') ? value : text(value));
  const row = (cells) => (typeof cells === 'string' ? cells : `<row>${cells.map(cell).join('')}</row>`);
  return `<worksheet><sheetData>${rows.map(row).join('')}</sheetData></worksheet>`;
}

function relations(list) {
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const each = list.map(([kind, target], i) => `<Relationship Id="r${i}" Type="${type}/${kind}" Target="${target}"/>`);
  return `<Relationships>${each.join('')}</Relationships>`;
}

/** Style n has the nth of `formats`, counting from 1: a code, or the number of a built-in one. */
export function partsOf(sheets, { formats = [], strings = [], hidden = [], settings = '' } = {}) {
  const names = Object.keys(sheets);
  const listed = names.map(
    (name, i) => `<sheet name="${name}" r:id="r${i}" state="${hidden.includes(name) ? 'hidden' : 'visible'}"/>`,
  );
  const codes = formats.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode='${code}'/>`);
  const styles = formats.map((code, i) => `<xf numFmtId="${typeof code === 'number' ? code : 164 + i}"/>`);
  return {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, i) => ['worksheet', `/xl/sheet${i}.xml`]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'strings.xml'],
    ]),
    'xl/workbook.xml': `<x:workbook>${settings}<x:sheets>${listed.join('')}</x:sheets></x:workbook>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/strings.xml': `<sst>${strings.map((string) => `<si>${string}</si>`).join('')}</sst>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/sheet${i}.xml`, sheetOf(sheets[name])])),
  };
}

export const workbookOf = (sheets, options?) => zipOf(partsOf(sheets, options));
