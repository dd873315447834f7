import type { DelimitedFraming, FixedFraming, Layout, NamePart, XmlFraming } from '../../contract/model.ts';
import { type Block, code, type Fact, facts, inlines, type Prose, series } from './page.ts';

const LINE_ENDS = { lf: 'LF. CRLF is also read.', crlf: 'CRLF. LF is also read.', none: 'None' };
const UNKNOWN = { reject: 'Reject the file', warn: 'Are passed over, with a warning', ignore: 'Are passed over' };
const SEPARATORS: Readonly<Record<string, string>> = {
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Vertical bar',
};

function fixedFacts({ widths, lineEnd, prefix, recordLength, filler, extra }: FixedFraming): Fact[] {
  return [
    ['Format', `Fixed width. Positions count ${widths}, from 1.`],
    [
      'Padding',
      'Text is left-aligned and numbers are right-aligned, among blanks, unless a field says otherwise. An empty field is all blanks.',
    ],
    ['Line ends', !prefix && LINE_ENDS[lineEnd]],
    ['Record length', recordLength !== undefined && `${recordLength} ${widths}`],
    [
      'Length prefix',
      prefix &&
        `${prefix.size} bytes before each record, with its length in ${prefix.width} (${prefix.form}), ${prefix.includesItself ? 'with' : 'without'} the prefix`,
    ],
    [
      'Blocking',
      filler &&
        inlines('Records of ', code(filler.character), ` fill the file to a multiple of ${filler.block} records`),
    ],
    ['After the last field', extra === 'ignore' && 'Anything more is passed over'],
  ];
}

function delimitedFacts({
  separator,
  quote,
  header,
  unknown,
  lineEnd,
  terminator,
  continuation,
  shortRecords,
}: DelimitedFraming): Fact[] {
  return [
    [
      'Format',
      header
        ? 'Delimited, with a header row that names the columns, in any order. An .xlsx sheet is also read.'
        : 'Delimited, with no header row',
    ],
    ['Separator', SEPARATORS[separator] ?? code(separator)],
    [
      'Quoting',
      quote === null
        ? 'None'
        : inlines(
            'A value that holds the separator, a line end or ',
            code(quote),
            ' goes between ',
            code(quote),
            ' marks, with each of its own doubled.',
          ),
    ],
    ['Line ends', LINE_ENDS[lineEnd]],
    ['End of a record', terminator && code(terminator)],
    [
      'Continuation',
      continuation && inlines('A record that starts with ', code(continuation), ' carries on the one before'),
    ],
    ['Short records', shortRecords === 'allow' && 'A record may stop before its last optional cells'],
    ['Other columns', header && UNKNOWN[unknown]],
  ];
}

function xmlFacts({ namespaces, ordered, unknown, xsd }: XmlFraming): Fact[] {
  return [
    ['Format', 'XML, with no DOCTYPE'],
    ...Object.entries(namespaces).map(
      ([prefix, names]): Fact => [`Namespace ${prefix}`.trim(), names.length > 0 && series(names.map(code), ' or ')],
    ),
    ['Order of elements', ordered ? 'As in the tables' : 'Any'],
    ['Other elements', UNKNOWN[unknown]],
    ['Schema', xsd && inlines('It must also be valid against ', code(xsd.name))],
  ];
}

function partWords({ field: { name, type, location, spelling } }: NamePart): Prose {
  const size = location.width ? `${location.width} ` : '';
  const what = { text: size ? `${size}characters` : 'any text', integer: `${size}digits` }[type.kind as string];
  return inlines(code(name ?? '*'), ' is ', what ?? inlines(`a ${type.kind} as `, code(spelling.format)));
}

export function fileFacts(layout: Layout, sampleName: string | undefined, matches: readonly string[]): Block {
  const { framing, fileName } = layout;
  const parts = fileName?.parts.filter((part) => typeof part === 'object') ?? [];
  const template = fileName?.parts
    .map((part) => (typeof part === 'string' ? part : part.field.name ? `{${part.field.name}}` : '*'))
    .join('');
  const named =
    template &&
    inlines(
      code(template),
      parts.length ? inlines(', where ', series(parts.map(partWords), ' and ')) : [],
      fileName?.ignoreCase ? '. Letter case does not matter.' : '',
    );
  const own =
    framing.format === 'fixed'
      ? fixedFacts(framing)
      : framing.format === 'xml'
        ? xmlFacts(framing)
        : delimitedFacts(framing);
  return facts([
    ['File name', named ?? (matches.length === 0 && 'Any')],
    ['Name must fit', matches.length > 0 && series(matches.map(code), ' and ')],
    ['For example', sampleName && code(sampleName)],
    ['Encoding', layout.encoding.toUpperCase()],
    ...own,
    ['Dates', layout.dateOrder && `In a date such as 03/04/2026, the ${layout.dateOrder.replace('-', ' comes ')}`],
    ['An empty file', layout.allowsEmpty ? 'Is valid' : 'Is rejected'],
  ]);
}
