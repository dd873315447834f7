// A workbook as a spreadsheet program saves one: shared strings, and dates and times as styled numbers.
import { zipSync } from 'fflate';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const DAY = 86_400_000;
const DAYS_TO_1970 = 25_569;

function relationships(targets) {
  const each = Object.entries(targets).map(
    ([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`;
}

const FIXED_PARTS = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPES}.sheet.main+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPES}.worksheet+xml"/>
    <Override PartName="/xl/sharedStrings.xml" ContentType="${TYPES}.sharedStrings+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPES}.styles+xml"/></Types>`,
  '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/_rels/workbook.xml.rels': relationships({
    worksheet: 'worksheets/sheet1.xml',
    sharedStrings: 'sharedStrings.xml',
    styles: 'styles.xml',
  }),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}">
    <sheets><sheet name="Items" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  'xl/styles.xml': `<styleSheet ${MAIN}>
    <cellXfs count="3"><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/></cellXfs></styleSheet>`,
};

/** For up to 26 columns. */
export function workbook(columns, rows) {
  const strings = new Map();

  function cell(text, type, place) {
    if (text === '') return '';
    if (type === 'date') return `<c r="${place}" s="1"><v>${Date.parse(text) / DAY + DAYS_TO_1970}</v></c>`;
    if (type === 'time') return `<c r="${place}" s="2"><v>${Date.parse(`1970-01-01T${text}Z`) / DAY}</v></c>`;
    if (type === 'integer' || type === 'decimal') return `<c r="${place}"><v>${Number(text)}</v></c>`;
    if (!strings.has(text)) strings.set(text, strings.size);
    return `<c r="${place}" t="s"><v>${strings.get(text)}</v></c>`;
  }

  function line(row, number) {
    const typeOf = (at) => (number === 1 ? 'text' : columns[at].type);
    const cells = row.map((text, at) => cell(text, typeOf(at), String.fromCharCode(65 + at) + number));
    return `<row r="${number}">${cells.join('')}</row>`;
  }

  const lines = [
    line(
      columns.map(({ name }) => name),
      1,
    ),
    ...Array.from(rows, (row, at) => line(row, at + 2)),
  ];
  const shared = Array.from(strings.keys(), (text) => `<si><t>${text.replace('&', '&amp;')}</t></si>`);
  const parts = {
    ...FIXED_PARTS,
    'xl/sharedStrings.xml': `<sst ${MAIN}>${shared.join('')}</sst>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><sheetData>${lines.join('')}</sheetData></worksheet>`,
  };
  const files = Object.entries(parts).map(([path, text]) => [path, Buffer.from(text)]);
  return zipSync(Object.fromEntries(files), { level: 1, mtime: '2027-03-01' });
}
