import { typeOf } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import { type Charset, charsetNamed } from '../charset.ts';
import { type Document, deepFreeze } from '../document.ts';
import { ebcdicPages } from '../ebcdic.ts';
import { baseOf, extendData, extendFieldSets, type FindBase } from '../extend.ts';
import type { Layout, XmlFraming } from '../model.ts';
import { judgingExpressions, nameParts, steeringExpressions, targetsOf } from '../uses.ts';
import { type Context, isField, type RecordDraft } from './draft.ts';
import { Expressions } from './expressions.ts';
import { includeFieldSets } from './field-sets.ts';
import { compileFraming } from './framing.ts';
import { compileFunctions, type ModuleLoader } from './functions.ts';
import { chooseIdentifiers } from './identifiers.ts';
import { limitsOf } from './limits.ts';
import { placeFields } from './locations.ts';
import { compileNameTemplate } from './name-template.ts';
import { draftRecords } from './records.ts';
import { layoutSchema } from './schema.ts';
import { columnsOf } from './spelling.ts';
import { compileStructure, typeNames } from './structure.ts';

/** How a layout reaches the files that it names. `from` is the document that names one; undefined means not found. */
export interface LayoutFiles {
  readonly base: FindBase;
  text(name: string, from: Document): string | undefined;
  readonly module?: ModuleLoader;
}

const NO_FILES: LayoutFiles = { base: () => undefined, text: () => undefined };
const NO_MODULE: ModuleLoader = () => 'no code can run here';
const USUAL_ENCODINGS = ['utf-8', 'ascii', 'windows-1252', 'iso-8859-1', 'utf-16le', 'cp932', ...ebcdicPages];

interface Inherited {
  /** That of the nearest layout that names one. */
  readonly xsd: XmlFraming['xsd'];
  readonly sets: unknown;
}

/** Merges into the document whatever it extends. `laterSets` are the field sets of the layouts that extend it in turn. */
function inherit(document: Document, files: LayoutFiles, depth = 0, laterSets?: unknown): Inherited {
  const { xsd: xsdName, field_sets: ownSets } = Object(document.data);
  const sets = extendFieldSets(ownSets, laterSets);
  const base = baseOf(document, files.base, 'layout or built-in format', depth);
  const inherited = base ? inherit(base, files, depth + 1, sets) : { xsd: undefined, sets };
  document.data = extendData(base?.data, includeFieldSets(document.data, inherited.sets));
  if (typeof xsdName !== 'string') return xsdName === null ? { ...inherited, xsd: undefined } : inherited;
  const text = files.text(xsdName, document);
  if (text === undefined) throw document.failureAt(['xsd'], `there is no file \`${xsdName}\` beside this layout`);
  return { ...inherited, xsd: { name: xsdName, text } };
}

function charsetOf(document: Document, encoding = 'utf-8'): Charset {
  const charset = charsetNamed(encoding);
  if (!charset)
    document.report(['encoding'], `unknown encoding \`${encoding}\`${suggestion(encoding, USUAL_ENCODINGS)}`);
  return charset ?? charsetNamed('utf-8')!;
}

function checkConstants(records: readonly RecordDraft[], context: Context): void {
  const { document, charset } = context;
  for (const { model, path } of records.flatMap((record) => record.items.filter(isField))) {
    for (const text of [...(model.constants ?? []), ...(model.type.kind === 'flag' ? model.spelling.flags : [])]) {
      if (!charset.encode(text)) document.report([...path, 'is'], `\`${text}\` cannot be written in ${charset.name}`);
      else if (columnsOf(text, context) > Number(model.location.width))
        document.report([...path, 'is'], `\`${text}\` is wider than its field`);
    }
  }
}

/** Numbers the cells so that those which rules read come first, and a check stores no others. */
function assignCells(records: readonly RecordDraft[], layout: Layout): void {
  const targets = targetsOf([...judgingExpressions(layout), ...layout.records.flatMap(steeringExpressions)]);
  for (const { model, items, forms } of records) {
    const read = new Set([
      ...targets.flatMap((target) =>
        'record' in target && 'field' in target && target.record === model.index ? [target.field] : [],
      ),
      ...model.rules.map((rule) => rule.field),
      ...model.fields.filter((field) => field.value || field.default).map((field) => field.name),
    ]);
    const names = model.fields.map((field) => field.name);
    const first = names.filter((name) => read.has(name));
    const order = [...first, ...names.filter((name) => !read.has(name))];
    for (const field of [...items.filter(isField), ...forms.flatMap((form) => form.items)])
      field.model.cell = order.indexOf(field.model.name);
    model.ruleCells = first.length;
  }
}

/** A YAML layout to its checked model. Throws a `ContractFailure` that lists every problem found. */
export function compileLayout(document: Document, name: string, files: LayoutFiles = NO_FILES): Layout {
  const { xsd } = inherit(document, files);
  const source = document.parse(layoutSchema);
  const context: Context = { document, source, charset: charsetOf(document, source.encoding) };
  const records = draftRecords(context);
  if (
    records.length === 0 ||
    records.some(({ items }) => items.some((item) => !isField(item) && item.model.record < 0))
  )
    document.finish();

  const framing = compileFraming(context, records, xsd);
  const fileName = compileNameTemplate(context);
  placeFields(records, context, framing);
  checkConstants(records, context);
  if (framing.format !== 'xml') chooseIdentifiers(records, context);
  const types = typeNames(records, context);
  const structure = compileStructure(records, types, context);
  if (!structure || records.some(({ model }) => !structure.positions.some(({ record }) => record === model.index)))
    document.finish();

  const file = new Map([
    ...['name', 'stem', 'extension'].map((part) => [part, typeOf('text')] as const),
    ...nameParts({ fileName }).map(({ field }) => [field.name!, field.type] as const),
  ]);
  const models = records.map((record) => record.model);
  const functions = compileFunctions(document, source, files.module ?? NO_MODULE);
  const names = { records: models, types, structure: structure!, file, functions };
  const expressions = new Expressions(records, names, context);
  for (const record of records) expressions.derive(record);
  for (const record of records) expressions.record(record);
  const rules = (source.rules ?? []).flatMap((rule, i) => expressions.rule(rule, ['rules', i], -1));
  document.finish();

  const { aggregates } = expressions;
  for (const { owner, timing, groups } of aggregates) {
    const writesLate =
      timing === 'each' || (timing === 'close' && models[owner]?.fields.some((field) => field.late && field.value));
    if (writesLate) for (const group of groups) structure!.groups[group]!.held = true;
  }
  const layout: Layout = {
    name,
    description: source.description,
    encoding: context.charset.name,
    framing,
    fileName,
    records: models,
    structure: structure!,
    aggregates,
    rules,
    dateOrder: source.date_order,
    decimalMark: source.decimal_mark,
    allowsEmpty: source.empty === 'allow' && structure!.mayBeEmpty,
    limits: limitsOf(source),
  };
  assignCells(records, layout);
  return deepFreeze(layout);
}
