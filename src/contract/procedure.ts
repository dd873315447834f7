// Rules and steps that run with no file: an action, an edit of a table, or the marks that follow a send.

import * as z from 'zod';
import { FLAG, typeOf } from '../expression/value.ts';
import { type BoundSql, compileSql } from './bound-sql.ts';
import type { Document, Path } from './document.ts';
import { formulaAt } from './interface/formula.ts';
import { lookupsOf } from './interface/match.ts';
import type { Catalogue, CatalogueColumn, FileKind, Formula, Step } from './interface/model.ts';
import { compileRule } from './interface/rule.ts';
import { rule, step } from './interface/schema.ts';
import type { Lookups, Offered, Setting } from './interface/setting.ts';
import { compileSteps } from './interface/step.ts';
import { namesIn, tablesIn, tablesRead } from './interface/walk.ts';
import { limitsOf } from './layout/limits.ts';
import type { Layout } from './model.ts';

/** The one row of a procedure's parameters. */
export const GIVEN = 'given';

/** The one row that says when a procedure runs, for whom and why. Its time is local. */
export const ACT = 'act';
export const actColumns: readonly CatalogueColumn[] = (
  [
    ['time', 'timestamp'],
    ['date', 'date'],
    ['actor', 'text'],
    ['reason', 'text'],
  ] as const
).map(([name, kind]) => ({ name, type: typeOf(kind), generated: false }));

const procedureStep = step.omit({ as_sent: true, newest: true, omit: true }).extend({
  from: z
    .string()
    .min(1)
    .optional()
    .describe('TABLE.rows or STEP.changes. Without it, the step has one row, in which a bare name is a parameter.'),
  when: step.shape.when.describe('The step runs only if this is true.'),
  into: step.shape.into.describe('The table to write.'),
});

const sqlStep = z.strictObject({
  sql: z.string().describe("One statement in the store's own SQL. `:NAME` stands for a parameter."),
  when: procedureStep.shape.when,
});

export const procedureKeys = {
  lookups: step.shape.lookups.describe(
    'Rows that every rule and step can read, found as a step finds its own. Each is read afresh, so a later step sees what an earlier one wrote.',
  ),
  rules: z
    .array(rule)
    .optional()
    .describe(
      'Rules that are judged before any step. Every broken one is listed. `else: warn` goes on, and `else: ignore` stops with no error.',
    ),
  steps: z
    .array(z.union([procedureStep, sqlStep]))
    .min(1)
    .describe('What it writes, in order and in one transaction.'),
};

export type ProcedureSource = z.output<z.ZodObject<typeof procedureKeys>>;

interface SqlStep {
  readonly sql: BoundSql;
  readonly when?: Formula;
}

export interface Procedure {
  /** Its rules and declared steps, as those of a file with no records. */
  readonly kind: FileKind;
  readonly steps: readonly (Step | SqlStep)[];
  readonly lookups: Lookups;
  readonly offered: Offered;
  /** The store's tables that it reads or writes, less any that only its SQL names. */
  readonly tables: readonly string[];
}

export interface Surroundings {
  readonly document: Document;
  /** Without one, any table and column will do, and the procedure cannot be run. */
  readonly catalogue?: Catalogue;
  /** Tables that the caller will make for it. `given` is read as one row. */
  readonly offered?: Offered;
  readonly constants?: Setting['constants'];
  /** The source of a step that names none. By default it is one row. */
  readonly from?: string;
  /** The names that its SQL may bind. */
  readonly parameters?: readonly string[];
}

const NO_FILE: Layout = {
  name: 'none',
  encoding: 'utf-8',
  framing: { format: 'fixed', widths: 'bytes', lineEnd: 'lf', extra: 'reject' },
  records: [],
  structure: { text: '', positions: [], groups: [], first: [], mayBeEmpty: true },
  aggregates: [],
  rules: [],
  allowsEmpty: true,
  limits: limitsOf({}),
};

/** Notes its mistakes in the document. `path` holds the keys of `source`, whose steps are under `stepsKey`. */
export function compileProcedure(
  surroundings: Surroundings,
  path: Path,
  source: ProcedureSource,
  stepsKey = 'steps',
): Procedure {
  const { document, catalogue, constants = new Map(), parameters = [] } = surroundings;
  const offered: Offered = new Map([[ACT, actColumns], ...(surroundings.offered ?? [])]);
  const rows = [ACT, GIVEN].filter((table) => offered.has(table));
  const single: Lookups = new Map(rows.map((table) => [table, { table, match: [] }]));
  const base = { document, catalogue, constants, offered, layout: NO_FILE, nesting: [], facts: new Map() };
  const lookups = lookupsOf({ ...base, lookups: single }, {}, [...path, 'lookups'], source.lookups);
  const setting: Setting = { ...base, lookups: new Map([...single, ...lookups]) };

  const placed = source.steps.map((keys, at) => ({ keys, at: [...path, stepsKey, at] }));
  const from = surroundings.from ?? `${rows.at(-1)}.rows`;
  const declared = compileSteps(
    setting,
    placed.flatMap(({ keys, at }) => ('sql' in keys ? [] : [[at, { ...keys, from: keys.from ?? from }] as const])),
  );
  const waiting = [...declared];
  const steps = placed.flatMap<Step | SqlStep>(({ keys, at }) => {
    if (!('sql' in keys)) return waiting.splice(0, 1);
    const when = formulaAt(setting, {}, [...at, 'when'], keys.when, FLAG);
    return { sql: compileSql(document, [...at, 'sql'], keys.sql, parameters), when };
  });
  const rules = (source.rules ?? []).flatMap((keys, at) => compileRule(setting, {}, [...path, 'rules', at], keys));
  const kind = { name: 'none', layout: NO_FILE, nesting: [], identity: null, unit: null, rules, steps: declared };
  const conditions = steps.flatMap(({ when }) => when ?? []);
  const named = [
    ...declared.map(({ into }) => into),
    ...[...lookups.values()].map(({ table }) => table),
    ...tablesRead(kind),
    ...tablesIn(namesIn(conditions)),
  ];
  return { kind, steps, lookups, offered, tables: [...new Set(named)].filter((table) => !offered.has(table)) };
}
