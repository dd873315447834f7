// What an interface does with a file: the rules that need tables, and the fate of a bad or repeated one.
import type { FileKind, Formula, Interface, Name, Rule, Step } from '../../contract/interface/model.ts';
import type { Expression } from '../../expression/tree.ts';
import { inName, inWords, messageWords, TOTALS } from './expressions.ts';
import { type Block, code, type Fact, facts, type Inline, inlines, type Prose, series, table } from './page.ts';

const FACTS: Readonly<Record<string, string>> = {
  'file.name': "the file's name",
  'file.hash': "the file's contents",
  'file.size': "the file's size in bytes",
  'file.business_date': 'the business date',
  'file.sequence': 'the sequence number',
};

/** Undefined where an expression reads a table, whose columns have no types until there is a store. */
function nameWords(name: Name): Inline[] | undefined {
  if (name.of === 'field') return [code(name.field.name!)];
  if (name.of === 'new') return [code(name.column)];
  if (name.of === 'old') return ['the stored ', code(name.column)];
  if (name.of === 'rows') return [`the number of rows ${name.count}`];
  if (name.of === 'fact') {
    const [, counted] = /^count\((.*)\)$/.exec(name.key) ?? [];
    const [, part] = /^file\.(.*)$/.exec(name.key) ?? [];
    if (counted) return ['the number of ', code(counted), ' records'];
    return FACTS[name.key] ? [FACTS[name.key]!] : part ? inName(part) : [code(name.key)];
  }
  const each =
    name.of === 'aggregate' && !name.filter && name.value?.node === 'reference' ? name.value.target : undefined;
  return name.of === 'aggregate' && each?.of === 'each-field'
    ? [`${TOTALS[name.name]} `, code(each.field.name!), ' in the file']
    : undefined;
}

const hasNull = (tree: Expression<Name>): boolean =>
  tree.node === 'call' ? tree.args.some(hasNull) : tree.node === 'literal' && tree.value === null;

function formulaWords({ tree, reads, text }: Formula): Inline[] {
  return reads.every(nameWords) && !hasNull(tree)
    ? inWords(tree, (name) => nameWords(name) ?? [code('…')])
    : [code(text)];
}

function testWords({ test, when }: Pick<Rule, 'test' | 'when'>): Inline[] {
  const all = (values: readonly Formula[]): Inline[] => series(values.map(formulaWords), ' and ');
  const own =
    test.of === 'check'
      ? formulaWords(test.formula)
      : test.of === 'unique'
        ? inlines('no two records have the same ', all(test.values))
        : inlines(
            all(test.match.map(({ value }) => value)),
            test.match.length > 1 ? ' are' : ' is',
            " in the receiver's table ",
            code(test.table),
          );
  return inlines(when ? inlines('if ', formulaWords(when), ', then ') : [], own, '.');
}

function verdictWords({ verdict, use, keeps, each }: Rule): Prose {
  if (use) return inlines('Warning, and ', formulaWords(use), ' is used');
  if (keeps) return 'Warning, and the stored row stays';
  return {
    reject: 'Error',
    warn: 'Warning',
    hold: 'The file is held',
    ignore: `The ${each ? 'record' : 'file'} is ignored`,
  }[verdict];
}

export function loadRuleTable({ rules, steps, layout }: FileKind): Block[] {
  const row = (rule: Rule, record = rule.record): Prose[] => [
    rule.each && record !== undefined ? code(layout.records[record]!.name) : 'The file',
    testWords(rule),
    verdictWords(rule),
    messageWords(rule.message),
  ];
  const ofSteps = steps.flatMap(({ rules: own, source }) =>
    own.map((rule) => row(rule, source.of === 'record' ? source.record : undefined)),
  );
  return table(['In', 'It must hold that', 'If not', 'Message'], [...rules.map((rule) => row(rule)), ...ofSteps]);
}

const REPEATS = {
  reject: 'A key that comes twice in a file is an error.',
  identical: 'A key may come twice only in identical records.',
  'in-order': 'Records with one key are applied in turn.',
  first: 'Of records with one key, the first counts.',
  last: 'Of records with one key, the last counts.',
};
const KEEPS = {
  none: '',
  absent: ' A field that is left out keeps its value.',
  empty: ' An empty field keeps its value.',
  all: '',
};

function effectWords({ key, replace, removes, keep, repeats, newest, into }: Step): Inline[] {
  const by = (columns: readonly string[]): Inline[] => series(columns.map(code), ' and ');
  const version = newest
    ? inlines(' It is ignored unless ', formulaWords(newest), ' is higher than the last loaded.')
    : [];
  if (replace)
    return inlines(
      'Replaces the rows of ',
      code(into),
      replace.columns.length ? inlines(' that have the same ', by(replace.columns)) : [],
      '.',
      version,
    );
  if (key.length === 0) return inlines('Is added to ', code(into), '.');
  if (keep === 'all') return inlines('Makes a row of ', code(into), ' if none has its ', by(key), '.');
  return inlines(
    removes ? 'Removes' : 'Updates or adds',
    ' the row of ',
    code(into),
    ' with its ',
    by(key),
    `.${KEEPS[keep]} ${REPEATS[repeats]}`,
    version,
  );
}

export function effectTable({ steps, layout }: FileKind): Block[] {
  const rows = steps.flatMap((step) => {
    if (step.source.of !== 'record' || step.asSent) return [];
    const only = step.when ?? step.where;
    return [
      [
        code(layout.records[step.source.record]!.name),
        inlines(effectWords(step), only ? inlines(' Only if ', formulaWords(only), '.') : []),
      ],
    ];
  });
  return table(['Record', 'Effect'], rows);
}

export function fateFacts({ identity, unit, layout, businessDate, sequence }: FileKind, { parts }: Interface): Block {
  const known = identity && series(identity.map(formulaWords), ' and ');
  const rows: Fact[] = [
    ['Business date', businessDate && formulaWords(businessDate)],
    ['Sequence number', sequence && (sequence.text === 'file.sequence' ? inName('sequence') : formulaWords(sequence))],
    [
      'An error',
      unit === null
        ? 'Rejects the whole file. Nothing of it is loaded, and it may be corrected and sent again.'
        : inlines(
            'Rejects its own ',
            code(layout.records[unit]!.name),
            ', and the others are loaded. An error in the form of the file rejects all of it.',
          ),
    ],
    ['A warning', 'Is recorded, and stops nothing.'],
    ['A file is known by', known ?? undefined],
    [
      'The same file again',
      known ? 'Is noted as a duplicate, and is not loaded twice.' : 'Is loaded again, as every delivery is.',
    ],
    ['A known file with other contents', known ? 'Is held until an operator decides.' : undefined],
    ['A file in parts', parts && `Its parts are loaded as one. They wait for each other for ${parts.wait}.`],
  ];
  return facts(rows);
}
