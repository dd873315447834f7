// What `sample` and `docs` share: a contract's layouts, each ready to give samples, and the files that they make.

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { brokenSamples, type Expected } from '../../authoring/broken/broken.ts';
import { demandsOf, type Tables } from '../../authoring/sample/demands.ts';
import { type Order, Sampler, writeDraft } from '../../authoring/sample/sampler.ts';
import { brokenList } from '../../authoring/specification/kit.ts';
import { asMarkdown } from '../../authoring/specification/markdown.ts';
import { isoDate } from '../../contract/calendar.ts';
import type { FileKind, Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { inForce } from '../../contract/versions.ts';
import { parseValue, typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { isInterface } from '../../workspace/contracts.ts';
import type { Context } from '../context.ts';
import { csvRows } from '../files/csv-rows.ts';
import { openOutput } from '../files/output-file.ts';

export const samplingKeys = {
  seed: z.int().min(0).max(1e9).default(1).describe('the same seed gives the same bytes').meta({ placeholder: 'n' }),
  date: isoDate.default('2027-03-01').describe('the day that the samples are about'),
};

export interface Subject {
  readonly kind?: FileKind;
  readonly sampler: Sampler;
  readonly order: Order;
}

export interface SampleFile {
  readonly layout: string;
  readonly path: string;
  readonly records: number;
  readonly bytes: number;
  /** What falls short of what was asked. */
  readonly notes: string[];
}

export interface BrokenFile {
  readonly layout: string;
  readonly path: string;
  readonly rule: string;
  readonly found_by: 'check' | 'load';
  readonly finding: Expected;
}

export interface Unbroken {
  readonly layout: string;
  readonly rule: string;
  readonly why: string;
}

async function referenceTables({ workspace }: Context, contract: Interface): Promise<Tables> {
  const tables = new Map<string, Record<string, string>[]>();
  for (const { table, path } of workspace.references().filter((file) => contract.tables.includes(file.table))) {
    const rows: string[][] = [];
    for await (const { cells } of csvRows(path)) rows.push([...cells]);
    const columns = (rows.shift() ?? []).map((column) => column.trim().toLowerCase());
    tables.set(
      table,
      rows.map((cells) => Object.fromEntries(columns.map((column, i) => [column, cells[i] ?? '']))),
    );
  }
  return tables;
}

/** One for each kind of file that a contract takes, and each layout that it sends, as they stand on the date. */
export async function subjectsOf(
  context: Context,
  contract: Layout | Interface,
  { seed, date, records }: { seed: number; date: string; records: number },
): Promise<Subject[]> {
  const order = { seed, records, day: Number(parseValue(date, typeOf('date'))), matches: [] };
  const plain = (layout: Layout): Subject => ({ sampler: new Sampler(layout), order });
  if (!isInterface(contract)) return [plain(contract)];
  const tables = await referenceTables(context, contract);
  const taken = inForce(contract.kinds, date).map((kind) => ({
    kind,
    sampler: new Sampler(kind.layout, demandsOf(kind, tables)),
    order: { ...order, matches: [kind.match ?? [], contract.receive?.match?.[0] ?? []].flat() },
  }));
  return [
    ...taken,
    ...[...new Set(inForce(contract.send?.messages ?? [], date).map(({ layout }) => layout))].map(plain),
  ];
}

const ADVICE = 'Give the fields that it reads an `example` that meets it.';

export async function writeSample(context: Context, { sampler, order }: Subject, folder: string): Promise<SampleFile> {
  const { layout, demands } = sampler;
  const draft = sampler.best(order);
  const path = join(folder, draft.name);
  mkdirSync(folder, { recursive: true });
  const output = await openOutput(path, context);
  let bytes = 0;
  const report = await writeDraft(layout, draft, (piece) => {
    bytes += piece.length;
    context.caller.progress({ label: 'Writing', done: draft.outcome().records, total: order.records });
    return output.write(piece);
  });
  const { records, unmet, obstacles } = draft.outcome();
  if (report.errors > 0) {
    const errors = report.findings.filter(({ severity }) => severity === 'error');
    const causes = unmet.length
      ? unmet.map((rule) => `no values were found for ${rule}`)
      : errors.map(({ message }) => message);
    const tooMany = errors.some(({ code }) => code === 'overflow');
    const advice = tooMany ? 'If that is a count or a total, ask for fewer --records.' : ADVICE;
    throw new Failure(
      'refused',
      [`no valid ${layout.name} file could be made:`, ...causes.slice(0, 5).map((cause) => `  ${cause}`), advice].join(
        '\n',
      ),
    );
  }
  await output.keep();
  const limit = obstacles.length ? `no more would meet ${obstacles.join('; ')}` : 'its structure takes no more';
  const notes = [
    ...(records < order.records ? [`It has fewer records than were asked for, since ${limit}.`] : []),
    ...unmet.map((rule) => `It does not meet ${rule}. ${ADVICE}`),
    ...demands.unknowable.map((rule) => `It may not meet ${rule}, which needs rows that reference/ lacks.`),
  ];
  return { layout: layout.name, path, records, bytes, notes };
}

/** Each file has a folder to itself, since its layout may leave only one name to give it. */
export async function writeBroken(
  subjects: readonly Subject[],
  folder: string,
): Promise<{ broken: BrokenFile[]; unbroken: Unbroken[]; list: string }> {
  const broken: BrokenFile[] = [];
  const unbroken: Unbroken[] = [];
  const taken = new Set<string>();
  for (const { sampler, order, kind } of subjects) {
    const prefix = subjects.length > 1 ? `${kind?.name ?? sampler.layout.name}-` : '';
    for await (const made of brokenSamples(sampler, order, kind)) {
      const { rule } = made;
      if ('why' in made) {
        unbroken.push({ layout: sampler.layout.name, rule, why: made.why });
        continue;
      }
      const base = `${prefix}${made.label}`.replace(/[^\w-]/g, '_');
      let label = base;
      for (let nth = 2; taken.has(label.toLowerCase()); nth++) label = `${base}-${nth}`;
      taken.add(label.toLowerCase());
      const path = join(folder, label, made.name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, made.bytes);
      broken.push({ layout: sampler.layout.name, path, rule, found_by: made.foundBy, finding: made.finding });
    }
  }
  const list = join(folder, 'README.md');
  mkdirSync(folder, { recursive: true });
  writeFileSync(list, asMarkdown({ title: 'Broken samples', blocks: brokenList(broken, unbroken, folder) }));
  return { broken, unbroken, list };
}
