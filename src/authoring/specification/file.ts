// What a layout says of a whole file: its name, its form, its structure, its rules and its totals.
import { enclosing, siblingGroup } from '../../contract/groups.ts';
import type { DelimitedFraming, FixedFraming, Layout, NamePart, Rule, XmlFraming } from '../../contract/model.ts';
import { repeatsOf } from '../sample/conditions.ts';
import { END, Paths } from '../sample/paths.ts';
import { messageWords, said } from './expressions.ts';
import { type Block, code, type Fact, facts, inlines, type Prose, paragraph, series, table } from './page.ts';
import { timesWords } from './records.ts';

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

/** Whether a group can end with no record at this position. */
function canBeSkipped(paths: Paths, layout: Layout, position: number): boolean {
  const { structure } = layout;
  const group = siblingGroup(structure, position);
  const heads = [...structure.positions.keys()].filter(
    (at) => structure.positions[at]!.head && structure.positions[at]!.group === group,
  );
  const reached = new Set(group > 0 ? heads : [-1]);
  for (const at of reached) {
    for (const next of paths.after(at)) {
      if (next === END || (group > 0 && !paths.stays(next, group))) return true;
      if (next !== position) reached.add(next);
    }
  }
  return false;
}

export function structureBlocks(layout: Layout): Block[] {
  const { records, structure, framing } = layout;
  const paths = new Paths(layout);
  const rows = structure.positions.map(({ record, group, head }, position) => {
    const { name, description, identifiers } = records[record]!;
    const outer = head ? structure.groups[group]!.parent : group;
    const parents = structure.positions
      .filter((other) => other.head && other.group === outer && outer > 0)
      .map((other) => records[other.record]!);
    const holder = [...parents, ...records].find((parent) =>
      repeatsOf(parent).some((repeat) => repeat.record === record),
    );
    const again = paths.comesAgain(position) && !paths.isDocument(records[record]!);
    const times = holder
      ? timesWords(layout, holder.index, repeatsOf(holder).find((repeat) => repeat.record === record)!)
      : canBeSkipped(paths, layout, position) && !paths.isDocument(records[record]!)
        ? again
          ? 'any number of times'
          : 'at most once'
        : again
          ? '1 or more times'
          : 'once';
    const indent = '\u2003'.repeat(Math.max(enclosing(structure, outer).length - 1, 0));
    const inside = holder ? [holder] : parents;
    return [
      inlines(indent, code(name)),
      inlines(
        times,
        inside.length
          ? inlines(
              ' for each ',
              series(
                inside.map((parent) => code(parent.name)),
                ' or ',
              ),
            )
          : [],
      ),
      series(
        identifiers.map(({ constants }) => series(constants!.map(code), ' or ')),
        ' and ',
      ),
      description ?? '',
    ];
  });
  const grammar = paragraph(
    'Records come in the order ',
    code(structure.text),
    '. A bar is a choice, ? is at most once, * is any number of times, and + is at least once.',
  );
  return [
    ...(framing.format !== 'xml' && structure.positions.length > 1 ? [grammar] : []),
    ...table(['Record', 'Comes', 'Known by', 'Meaning'], rows),
  ];
}

const outcome = ({ severity }: Rule): string => (severity === 'error' ? 'Error' : 'Warning');

function ownedRules(layout: Layout): [owner: number, rule: Rule][] {
  const owners = [...layout.records, { index: -1, rules: layout.rules }];
  return owners.flatMap(({ index, rules }) => rules.map((rule): [number, Rule] => [index, rule]));
}

export function ruleTable(layout: Layout): Block[] {
  const rows = ownedRules(layout)
    .filter(([, { code: finding }]) => finding === 'check')
    .map(([owner, rule]) => {
      const record = layout.records[owner];
      const { messages } = record?.fields.find(({ name }) => name === rule.field) ?? {};
      const message = rule.message ?? messages?.check ?? messages?.any;
      return [
        record ? code(record.name) : 'The file',
        inlines(said(layout, owner, rule.expression), '.'),
        outcome(rule),
        message ? messageWords(message) : '',
      ];
    });
  return table(['In', 'It must hold that', 'If not', 'Message'], rows);
}

export function totalTable(layout: Layout): Block[] {
  const rows = ownedRules(layout)
    .filter(([, rule]) => rule.code === 'total')
    .map(([owner, rule]) => [
      code(`${layout.records[owner]!.name}.${rule.field}`),
      said(layout, owner, rule.expression),
      outcome(rule),
    ]);
  return table(['Field', 'Must equal', 'If not'], rows);
}
