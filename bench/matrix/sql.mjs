// DuckDB's SQL for a subject's main record, worked out from its layout. It types every field, and judges no rule or total.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { quoted } from '../duckdb.mjs';
import { root } from '../processes.mjs';

export function layoutOf({ layout }) {
  return layout.extends ? parse(readFileSync(join(root, 'formats', `${layout.extends}.yaml`), 'utf8')) : layout;
}

/** The built-in formats' pictures are nines, with two implied decimals or none. */
function pictured(picture) {
  const [, whole, fraction] = /^9\((\d+)\)(V99)?$/.exec(picture);
  const scale = fraction ? 2 : 0;
  return { type: fraction ? 'decimal' : 'integer', width: Number(whole) + scale, scale, zeros: true };
}

function fieldsOf(subject) {
  const { records, field_sets } = layoutOf(subject);
  const listed = records[subject.record].fields ?? records[subject.record];
  let next = 1;
  return listed
    .flatMap((entry) => (entry.include ? field_sets[entry.include] : entry))
    .map((entry) => {
      const field = {
        type: 'text',
        width: String(entry.is).length,
        ...entry,
        ...(entry.picture && pictured(entry.picture)),
      };
      next += field.width;
      return { ...field, start: next - field.width };
    });
}

const PLAIN_TYPES = { text: 'varchar', integer: 'bigint', date: 'date', time: 'time', flag: 'boolean' };
const typeOf = ({ type, scale }) => PLAIN_TYPES[type] ?? `decimal(18, ${scale})`;
const named = (fields) => fields.filter(({ name }) => name);
const columnsOf = (fields) => `{${named(fields).map((field) => `"${field.name}": '${typeOf(field)}'`)}}`;

const lines = (path, prefix) => `read_csv(${quoted(path)}, columns = {line: 'varchar'}, header = false, delim = '\x01',
  quote = '', escape = '', auto_detect = false) where starts_with(line, '${prefix}')`;

function sliced(field) {
  const { type, start, width, zeros } = field;
  const part = (from, size) => `substr(line, ${start + from}, ${size})`;
  const text = part(0, width);
  if (type === 'text') return `rtrim(${text})`;
  if (type === 'flag') return `${text} = 'Y'`;
  if (type === 'date') return `strptime(${text}, '%Y%m%d')::date`;
  if (type === 'time') return `make_time(${[0, 2, 4].map((from) => `${part(from, 2)}::integer`)})`;
  return type === 'decimal' && zeros ? `${text}::decimal(15, 0) * 0.01` : `try_cast(${text} as ${typeOf(field)})`;
}

/** In these two, the number of cells varies from one record to the next. */
const RAGGED = {
  bai2: (path) => `select cells[2] as type_code, cells[3]::bigint as amount_minor, cells[4] as funds_type,
    cells[5] as bank_reference, cells[6] as customer_reference, cells[7] as text
    from (select string_split(rtrim(line, '/'), ',') as cells from ${lines(path, '16,')})`,
  nem12: (path) => `select strptime(cells[2], '%Y%m%d')::date as interval_date, unnest(range(1, 49)) as number,
    unnest(cells[3:50])::decimal(18, 7) as value, cells[51] as quality_method
    from (select string_split(line, ',') as cells from ${lines(path, '300,')})`,
};

/** A query for the file's typed rows, if DuckDB can read it. */
export function reading(subject, path) {
  const { format, encoding } = layoutOf(subject);
  if (format === 'xml' || encoding === 'cp037' || subject.extension === 'xlsx') return undefined;
  if (RAGGED[subject.name]) return RAGGED[subject.name](path);
  const fields = fieldsOf(subject);
  if (format === 'delimited') {
    return `from read_csv(${quoted(path)}, columns = ${columnsOf(fields)}, header = true, delim = ',', quote = '"',
      escape = '"', auto_detect = false)`;
  }
  return `select ${named(fields).map((field) => `${sliced(field)} as "${field.name}"`)} from ${lines(path, fields[0].is ?? '')}`;
}

export function readingRows(subject, path) {
  const columns = columnsOf([{ name: '_record', type: 'text' }, ...fieldsOf(subject)]);
  const others = subject.layout.extends ? `where _record = '${subject.record}'` : '';
  return `(from read_json(${quoted(path)}, format = 'newline_delimited', columns = ${columns}) ${others})`;
}

const spelt = ({ name, type }) => (type === 'flag' ? `if("${name}", 'Y', 'N')` : `"${name}"`);

function padded(field) {
  const { name, type, width, scale, zeros, align, is } = field;
  if (is !== undefined) return `'${is}'`;
  if (type === 'date') return `strftime("${name}", '%Y%m%d')`;
  if (type === 'time') return `replace("${name}"::varchar, ':', '')`;
  if (zeros) return `lpad(("${name}" * ${10 ** scale})::bigint::varchar, ${width}, '0')`;
  const pad = align === 'right' || type === 'integer' || type === 'decimal' ? 'lpad' : 'rpad';
  return `${pad}(coalesce(${spelt(field)}::varchar, ''), ${width}, ' ')`;
}

function element(field) {
  const text = field.type === 'text' ? `replace(replace(${spelt(field)}, '&', '&amp;'), '<', '&lt;')` : spelt(field);
  return `'<${field.name}>' || ${text} || '</${field.name}>'`;
}

/** DuckDB writes neither EBCDIC, nor the nested records of the formats that are not fixed width. */
export function canWrite(subject) {
  const { format, encoding } = layoutOf(subject);
  return format === 'fixed' ? encoding !== 'cp037' : !subject.layout.extends;
}

/** A statement that writes the main records. It writes no header or trailer. */
export function writing(subject, rows, path) {
  const fields = fieldsOf(subject);
  const bare = `header false, quote '', escape '', delimiter '\x01'`;
  const [columns, options] = {
    fixed: () => [`concat(${fields.map(padded)})`, bare],
    delimited: () => [fields.map((field) => `${spelt(field)} as "${field.name}"`), 'header true'],
    xml: () => [`concat('<item>', ${fields.map(element)}, '</item>')`, `${bare}, prefix '<items>', suffix '</items>'`],
  }[layoutOf(subject).format]();
  return `copy (select ${columns} from ${rows}) to ${quoted(path)} (format csv, ${options})`;
}
