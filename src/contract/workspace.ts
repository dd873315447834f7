import * as z from 'zod';

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const DEFAULT_STORE = '.waybill/store.duckdb';

/** The keys of waybill.yaml. */
export const workspaceSchema = z
  .strictObject({
    store: z
      .string()
      .min(1)
      .default(DEFAULT_STORE)
      .describe(
        'Where rows and the ledger go: the path of a DuckDB file, or a postgres:// URL. ' +
          'It may hold ${NAME}, ${NAME:-default} and ${file:PATH}. WAYBILL_STORE overrides it.',
      ),
    time_zone: z
      .string()
      .refine(isTimeZone, { error: ({ input }) => `\`${input}\` is not a time zone; write one such as Europe/London` })
      .default('UTC')
      .describe('The IANA time zone of local times, such as Europe/London.'),
  })
  .meta({ title: 'Waybill workspace' });

export type WorkspaceSettings = z.output<typeof workspaceSchema>;
