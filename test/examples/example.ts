// A copy of an example, on which every test also proves that no record of any file went unaccounted for.
import { expect, onTestFinished } from 'vitest';
import { workspaceWith } from '../support/workspace.ts';

export async function example(kind, folder, name = folder) {
  const w = await workspaceWith(kind, {}, folder);
  onTestFinished(async () => {
    for (const file of (await w.run('files')).files) {
      const read = Object.values(file.records).reduce((sum, count) => sum + count, 0);
      expect([file.read, file.loaded + file.rejected + file.ignored], `file ${file.id}`).toEqual([read, read]);
    }
  });
  return {
    ...w,
    one: (file, text, options?) => w.loadOne(name, file, text, options),
    /** The status of each file of one batch, by name. */
    async batch(files, options?) {
      const loaded = await w.load(name, files, options);
      return Object.fromEntries(loaded.files.map((file) => [file.name, file.status]));
    },
    /** The file as an operator's act leaves it. */
    act: async (act, id, more = {}) => (await w.run(act, { id, reason: 'a test', ...more })).files[0],
    /** A query's first column, in an order that owes nothing to the store's collation. */
    column: async (sql) => (await w.rows(sql)).map(([value]) => value).sort(),
  };
}

const bySeverity = (wanted) => (file) => file.findings.filter(({ severity }) => severity === wanted);
export const errors = bySeverity('error');
export const warnings = bySeverity('warning');
export const messages = (findings) => findings.map(({ message }) => message);
export const linesOf = (findings) => [...new Set(findings.map(({ line }) => line))];
