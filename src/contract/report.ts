import * as z from 'zod';
import { type BoundSql, compileSql } from './bound-sql.ts';
import type { Document } from './document.ts';
import { compileParameters, type Parameter, parametersSchema } from './parameter.ts';
import { oneOrMore } from './scalars.ts';
import { roles } from './server.ts';

const name = z.string().min(1);

const part = z.strictObject({
  name: z
    .string()
    .regex(/^\w[\w-]*$/, 'expected letters, digits, - and _')
    .optional()
    .describe('What --part calls it. By default, its number from 1.'),
  title: z.string().optional().describe('Its heading.'),
  sql: z
    .string()
    .describe(
      "One query in the store's own SQL, with an `order by` that leaves no ties. `:NAME` is a bound parameter, and a list stands for its items, as in `in (:codes)`.",
    ),
  chart: z
    .strictObject({
      kind: z.enum(['bar', 'line']).describe('How the rows are drawn.'),
      x: name.describe('The column that names each bar or point.'),
      y: oneOrMore(name).describe('The columns of numbers, one for each series.'),
    })
    .optional()
    .describe('Draws the rows as a chart, and not as a table.'),
  columns: z
    .record(
      z.string(),
      z.strictObject({
        label: z.string().optional().describe('Its heading.'),
        sensitive: z
          .boolean()
          .optional()
          .describe('Whether it is masked for viewers. By default it is if it depends on a sensitive field.'),
      }),
    )
    .default({})
    .describe("More about some of the query's columns."),
});

export const reportSchema = z
  .strictObject({
    extends: z
      .string()
      .optional()
      .describe(
        'A file of keys that several reports share, by its path from this one, such as `shared/week.yaml`. Maps are merged, and its `parts` come first.',
      ),
    title: z.string().min(1).describe('Its name in the console.'),
    description: z.string().optional().describe('Shown above it.'),
    role: z.enum(roles).default('viewer').describe('The least role that may list and run it.'),
    parameters: parametersSchema,
    parts: z.array(part).min(1).describe('Its tables and charts, in order.'),
  })
  .meta({ title: 'Waybill report' });

export interface Part extends Omit<z.output<typeof part>, 'sql'> {
  readonly name: string;
  readonly sql: BoundSql;
}

export interface Report extends Omit<z.output<typeof reportSchema>, 'extends' | 'parameters' | 'parts'> {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  readonly parts: readonly Part[];
  /** For the mistakes that only the store can find. */
  readonly document: Document;
}

/** Throws a `ContractFailure`. */
export function compileReport(document: Document, name: string): Report {
  const { extends: _, ...source } = document.parse(reportSchema);
  const parameters = compileParameters(document, source.parameters);
  for (const parameter of parameters.filter((each) => !each.optional && each.default === undefined)) {
    const message = 'a report opens with no values given, so this needs a `default` or `optional: true`';
    document.report(['parameters', parameter.name], message, 'key');
  }
  const names = parameters.map((parameter) => parameter.name);
  const parts = source.parts.map((keys, at) => ({
    ...keys,
    name: keys.name ?? String(at + 1),
    sql: compileSql(document, ['parts', at, 'sql'], keys.sql, names),
  }));
  for (const [at, { name }] of parts.entries()) {
    if (parts.findIndex((other) => other.name === name) < at)
      document.report(['parts', at, 'name'], `another part is named \`${name}\``);
  }
  document.finish();
  return { ...source, name, parameters, parts, document };
}
