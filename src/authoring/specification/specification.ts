// The specification of an interface or of a layout, in the order that a partner needs it.
import type { FileKind, Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { Made } from '../broken/break.ts';
import { excerptBlocks } from './excerpt.ts';
import { sentence } from './field.ts';
import { fileFacts } from './file.ts';
import { effectTable, fateFacts, loadRuleTable } from './handling.ts';
import { type Block, code, type Fact, facts, heading, inlines, type Page, paragraph, series } from './page.ts';
import { recordBlocks } from './records.ts';
import { ruleTable, totalTable } from './rules.ts';
import { scheduleFacts } from './schedule.ts';
import { structureBlocks } from './structure.ts';
import { acknowledgementFacts, type Surroundings, transportFacts } from './transport.ts';

/** One kind of file to describe. */
export interface Described {
  readonly layout: Layout;
  readonly kind?: FileKind;
  readonly matches: readonly string[];
  /** Absent if no valid sample could be made. */
  readonly sample?: Made;
}

type Level = 2 | 3;

const FORMATS = { fixed: 'fixed-width', delimited: 'delimited', xml: 'XML' };

const section = (level: Level, title: string, blocks: readonly Block[]): Block[] =>
  blocks.length ? [heading(level, title), ...blocks] : [];
const factsIfAny = (rows: readonly Fact[]): Block[] => (rows.some(([, text]) => text) ? [facts(rows)] : []);
const introduced = (opening: string, blocks: Block[]): Block[] =>
  blocks.length ? [paragraph(opening), ...blocks] : [];

async function fileSections(
  { layout, kind, matches, sample }: Described,
  level: Level,
  contract?: Interface,
): Promise<Block[]> {
  const rules = [
    ...introduced(
      'Besides what the record tables say, these hold. A rule that reads an empty field is passed over.',
      ruleTable(layout),
    ),
    ...introduced(
      "These are judged as a file is loaded, and may need the receiver's tables.",
      kind ? loadRuleTable(kind) : [],
    ),
  ];
  return [
    ...section(level, 'The file', [fileFacts(layout, sample?.name, matches)]),
    ...section(level, 'Structure', layout.records.length > 1 ? structureBlocks(layout) : []),
    ...section(
      level,
      'Records',
      layout.records.flatMap((record) => recordBlocks(layout, record, level === 2 ? 3 : 4)),
    ),
    ...section(level, 'Counts and totals', totalTable(layout)),
    ...section(level, 'Rules', rules),
    ...section(level, 'Bad and repeated files', kind && contract ? [fateFacts(kind, contract)] : []),
    ...section(level, 'What a file changes', kind ? effectTable(kind) : []),
    ...section(level, 'Sample', sample ? await excerptBlocks(layout, sample) : []),
  ];
}

function summary(files: readonly Described[], contract: Interface): Block[] {
  const formats = [...new Set(files.map(({ layout }) => FORMATS[layout.framing.format]))];
  const messages = [...new Set(contract.send?.messages.map(({ name }) => name))].map(code);
  const kinds = files.flatMap(({ kind }) => (kind ? code(kind.name) : []));
  const changes = new Set([...contract.kinds, ...(contract.send?.messages ?? [])].flatMap(({ since }) => since ?? []));
  const purposes =
    files.length === 1 && contract.description ? [sentence(files[0]!.layout.description)].filter(Boolean) : [];
  return [
    ...purposes.map((purpose) => paragraph(purpose)),
    facts([
      [
        'Direction',
        [
          ...(contract.kinds.length ? ['Received from the partner'] : []),
          ...(contract.send ? ['Sent to the partner'] : []),
        ].join('. '),
      ],
      ['Format', formats.join(', ')],
      [
        'Kinds of file',
        kinds.length > 1 && inlines(series(kinds, ' and '), '. Files that arrive together are loaded in this order.'),
      ],
      ['Messages', messages.length > 1 && series(messages, ' and ')],
      [
        'Versions',
        changes.size > 0 && `This describes one version. The contract changes on ${[...changes].sort().join(', ')}.`,
      ],
      ['Acknowledgement', contract.acknowledge || contract.answers ? 'Each file is answered' : 'None'],
    ]),
  ];
}

export async function layoutSpecification(file: Described): Promise<Page> {
  const { name, description } = file.layout;
  return { title: `${name}: file specification`, subtitle: description, blocks: await fileSections(file, 2) };
}

/** `answer` describes the acknowledgement, where there is one. */
export async function interfaceSpecification(
  contract: Interface,
  files: readonly Described[],
  answer: Described | undefined,
  around: Surroundings,
): Promise<Page> {
  const about = (file: Described): Block[] =>
    file.layout.description ? [paragraph(sentence(file.layout.description))] : [];
  const own: Block[] = [];
  for (const file of files) {
    if (files.length === 1) own.push(...(await fileSections(file, 2, contract)));
    else
      own.push(
        ...section(2, `File: ${file.kind?.name ?? file.layout.name}`, [
          ...about(file),
          ...(await fileSections(file, 3, contract)),
        ]),
      );
  }
  const answered = answer
    ? [...about(answer), ...factsIfAny(acknowledgementFacts(contract, around)), ...(await fileSections(answer, 3))]
    : [];
  return {
    title: `${contract.name}: interface specification`,
    subtitle: contract.description ?? (files.length === 1 ? files[0]!.layout.description : undefined),
    blocks: [
      ...section(2, 'Purpose', summary(files, contract)),
      ...section(2, 'Schedule', factsIfAny(scheduleFacts(contract, around))),
      ...section(2, 'Transport', factsIfAny(transportFacts(contract, around))),
      ...own,
      ...section(2, 'Acknowledgement', answered),
    ],
  };
}
