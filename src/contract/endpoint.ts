import * as z from 'zod';

const settings = z.strictObject({
  url: z.string().min(1).describe('A folder, relative to the workspace, or the URL of a folder on a server.'),
  publish: z
    .enum(['rename', 'direct', 'marker'])
    .default('rename')
    .describe('How a delivered file appears. `direct` and `marker` are for a drop box that forbids renaming.'),
  marker: z.string().default('{name}.done').describe("The marker file's name, for `publish: marker`."),
  temporary: z.string().default('{name}.tmp').describe("A file's name while it is being uploaded."),
  keeps_temporary_files: z
    .boolean()
    .default(false)
    .describe('Nobody else removes temporary files here, so one that has gone was published.'),
});

/** One entry of `endpoints` in waybill.yaml. Text alone is its `url`. */
export const endpointSchema = z.union([
  z
    .string()
    .min(1)
    .transform((url) => settings.parse({ url })),
  settings,
]);

export type EndpointSettings = z.output<typeof settings>;
