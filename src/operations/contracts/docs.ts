import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import * as z from 'zod';
import { bytesOf, Sampler } from '../../authoring/sample/sampler.ts';
import { asHtml } from '../../authoring/specification/html.ts';
import { kitInstructions, standaloneLayout } from '../../authoring/specification/kit.ts';
import { asMarkdown } from '../../authoring/specification/markdown.ts';
import {
  type Described,
  interfaceSpecification,
  layoutSpecification,
} from '../../authoring/specification/specification.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { isInterface } from '../../workspace/contracts.ts';
import type { Context } from '../context.ts';
import { contractArgument } from '../files/checked-file.ts';
import { writeText } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { type Subject, samplingKeys, subjectsOf, writeBroken, writeSample } from './sampling.ts';

export interface Specified {
  readonly path: string;
  readonly kit: { readonly path: string; readonly good: number; readonly bad: number } | null;
  readonly notes: string[];
}

const SHOWN_RECORDS = 6;
const KIT_RECORDS = 20;

async function described({ sampler, order, kind }: Subject): Promise<Described> {
  const { layout } = sampler;
  const draft = sampler.best({ ...order, records: layout.records.length > 1 ? SHOWN_RECORDS : 3 });
  const { bytes, report } = await bytesOf(layout, draft);
  return { layout, kind, matches: order.matches, sample: report.errors ? undefined : { name: draft.name, bytes } };
}

async function pageOf(context: Context, contract: Layout | Interface, files: readonly Described[], { order }: Subject) {
  if (!isInterface(contract)) return layoutSpecification(files[0]!);
  const { workspace } = context;
  const layout = (contract.acknowledge ?? contract.answers)?.layout;
  const answer = layout && (await described({ sampler: new Sampler(layout), order: { ...order, matches: [] } }));
  const around = workspace.exists()
    ? workspace.settings()
    : { endpoints: {}, holidays: {}, time_zone: workspace.timeZone() };
  return interfaceSpecification(contract, files, answer, around);
}

async function writeKit(
  context: Context,
  name: string,
  subjects: readonly Subject[],
  page: string,
  text: string,
): Promise<NonNullable<Specified['kit']>> {
  const folder = `${page.slice(0, -extname(page).length)}-kit`;
  const inKit = (path: string): string => relative(folder, path).replaceAll(sep, '/');
  const put = (path: string, contents: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  };
  const layouts: { layout: string; good: string }[] = [];
  for (const subject of subjects) {
    const { layout } = subject.sampler;
    for (const [file, contents] of standaloneLayout(layout, context.workspace.contracts.documentOf(layout).data))
      put(`layouts/${file}`, contents);
    const { path } = await writeSample(context, subject, join(folder, 'good'));
    layouts.push({ layout: `layouts/${layout.name}.yaml`, good: inKit(path) });
  }
  const { broken } = await writeBroken(subjects, join(folder, 'bad'));
  const shown = broken.find(
    ({ found_by, finding }) => found_by === 'check' && finding.severity === 'error' && finding.field,
  );
  const bad = shown && { layout: `layouts/${shown.layout}.yaml`, path: inKit(shown.path) };

  put('README.md', asMarkdown(kitInstructions({ name, specification: basename(page), layouts, bad })));
  put(basename(page), text);
  return { path: folder, good: layouts.length, bad: broken.length };
}

export const docs = operation({
  summary: 'Write the specification of an interface or a layout, and on request a kit for the partner.',
  role: 'admin',
  input: z.strictObject({
    contract: contractArgument,
    out: z
      .string()
      .regex(/[^/\\]\.(html?|md)$/i, 'expected a file whose name ends in .html or .md')
      .describe('the page to write, as NAME.html or NAME.md')
      .meta({ placeholder: 'file' }),
    kit: z
      .boolean()
      .optional()
      .describe('also write NAME-kit/, with the page, the layout, good and bad samples, and instructions'),
    ...samplingKeys,
  }),

  async run({ contract: reference, out, kit, ...asked }, context): Promise<Specified> {
    const { contracts } = context.workspace;
    const contract = contracts.compile(contracts.find(reference));
    const subjects = await subjectsOf(context, contract, { ...asked, records: KIT_RECORDS });
    const files: Described[] = [];
    for (const subject of subjects) files.push(await described(subject));
    const text = (/\.md$/i.test(out) ? asMarkdown : asHtml)(await pageOf(context, contract, files, subjects[0]!));
    mkdirSync(dirname(out), { recursive: true });
    await writeText(out, text, context);
    const notes = files
      .filter(({ sample }) => !sample)
      .map(({ layout }) => `It has no sample of ${layout.name}. \`waybill sample\` says why.`);
    const coded = kit ? files.filter(({ layout }) => 'functions' in Object(contracts.documentOf(layout).data)) : [];
    notes.push(...coded.map(({ layout }) => `${layout.name} calls your own functions, which the kit does not hold.`));
    return { path: out, kit: kit ? await writeKit(context, contract.name, subjects, out, text) : null, notes };
  },
});
