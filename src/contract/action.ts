// A named transaction that a workspace declares.
import * as z from 'zod';
import { typeOf } from '../expression/value.ts';
import type { Document } from './document.ts';
import { writingRole } from './editable.ts';
import { constantsOf } from './interface/compile.ts';
import type { Catalogue, CatalogueColumn } from './interface/model.ts';
import { values } from './interface/schema.ts';
import type { Offered } from './interface/setting.ts';
import { compileParameters, type Parameter, parametersSchema } from './parameter.ts';
import { compileProcedure, GIVEN, type Procedure, procedureKeys } from './procedure.ts';

export const actionSchema = z
  .strictObject({
    extends: z
      .string()
      .optional()
      .describe(
        'A file of keys that several actions share, by its path from this one, such as `shared/open-job.yaml`. Maps are merged, and its `rules` and `steps` come first.',
      ),
    description: z.string().optional().describe('What the action does.'),
    role: writingRole.describe('The least role that may run it through the API or the console.'),
    parameters: parametersSchema,
    settings: values.optional().describe('Named constants, which expressions read as settings.NAME.'),
    ...procedureKeys,
  })
  .meta({ title: 'Waybill action' });

export interface Action {
  readonly name: string;
  readonly description?: string;
  readonly role: z.output<typeof writingRole>;
  readonly parameters: readonly Parameter[];
  readonly procedure: Procedure;
  /** Checks it again, against the store's tables. Only then can it be run. */
  bind(catalogue: Catalogue): Action;
}

export const listTable = ({ name }: Parameter): string => `${GIVEN}.${name}`;

/** The single values make one row, and each list is a table of its items. */
function offeredBy(parameters: readonly Parameter[]): Offered {
  const column = (name: string, { type, sensitive }: Pick<Parameter, 'type' | 'sensitive'>): CatalogueColumn => ({
    name,
    type,
    sensitive,
    generated: false,
  });
  const single = parameters.filter(({ list }) => !list).map((parameter) => column(parameter.name, parameter));
  const position = column('position', { type: typeOf('integer') });
  const lists = parameters
    .filter(({ list }) => list)
    .map((parameter) => [listTable(parameter), [column('value', parameter), position]] as const);
  return new Map<string, readonly CatalogueColumn[]>([
    ...(single.length > 0 ? [[GIVEN, single] as const] : []),
    ...lists,
  ]);
}

/** Throws a `ContractFailure`. `given` takes the place of the document's own parameters. */
export function compileAction(document: Document, name: string, given?: readonly Parameter[]): Action {
  const source = document.parse(actionSchema);
  const parameters = given ?? compileParameters(document, source.parameters);
  const surroundings = {
    document,
    offered: offeredBy(parameters),
    constants: constantsOf(document, source.settings ?? {}),
    parameters: parameters.map((parameter) => parameter.name),
  };
  const build = (catalogue?: Catalogue): Action => {
    const procedure = compileProcedure({ ...surroundings, catalogue }, [], source);
    document.finish();
    return { name, description: source.description, role: source.role, parameters, procedure, bind: build };
  };
  return build();
}
