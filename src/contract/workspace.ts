import * as z from 'zod';
import { holidayCalendars, timeZone } from './calendar.ts';
import { channelKeys } from './channel.ts';
import { editableTables } from './editable.ts';
import { archiveSchema, endpointSchema } from './endpoint.ts';
import { serverSchema } from './server.ts';
import { serviceKeys } from './service.ts';

/** Whatever reaches outside the workspace. An environment has all of these of its own. */
const places = {
  store: z
    .string()
    .min(1)
    .optional()
    .describe(
      'Where rows and the ledger go: the path of a DuckDB file, by default .waybill/store.duckdb, or a postgres:// URL. ' +
        'It may hold ${NAME}, ${NAME:-default} and ${file:PATH}. WAYBILL_STORE overrides it, except under --env.',
    ),
  archive: archiveSchema
    .optional()
    .describe('Where original bytes are kept: a folder, by default .waybill/archive, or an s3:// URL.'),
  endpoints: z.record(z.string(), endpointSchema).default({}).describe('Where files are collected and delivered.'),
  ...channelKeys,
};

export const placeKeys = Object.keys(places);

/** The keys of waybill.yaml. */
export const workspaceSchema = z
  .strictObject({
    ...places,
    time_zone: timeZone.default('UTC').describe('The IANA time zone of local times, such as Europe/London.'),
    holidays: holidayCalendars,
    ...serviceKeys,
    editable: editableTables,
    server: serverSchema.prefault({}),
    environments: z
      .record(z.string().regex(/^\w[\w-]*$/, 'expected letters, digits, - and _'), z.strictObject(places))
      .default({})
      .describe('Other stores, endpoints and channels, which --env NAME chooses together. Nothing is inherited.'),
  })
  .meta({ title: 'Waybill workspace' });

export type WorkspaceSource = z.output<typeof workspaceSchema>;
/** Those of one environment. */
export type WorkspaceSettings = Omit<WorkspaceSource, 'environments'>;
