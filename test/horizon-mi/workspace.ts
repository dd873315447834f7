import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { generateDay } from '../../examples/horizon-mi/generate.mjs';
import { freshDatabase } from '../support/stores.ts';
import { folderWith, waybill } from '../support/waybill.ts';

/** A copy of the example on an empty store. */
export async function horizonWorkspace(kind) {
  const cwd = folderWith();
  const env = kind === 'postgres' ? { WAYBILL_STORE: await freshDatabase() } : {};
  expect(waybill(['init', cwd, '--example', 'horizon-mi']).status).toBe(0);
  const run = (...words) => waybill(words, { cwd, env });
  return {
    cwd,
    env,
    run,
    select(query) {
      const result = run('sql', '--json', query);
      expect(result.stderr).toBe('');
      return result.json();
    },
  };
}

export function generated(options) {
  const out = folderWith();
  return { ...generateDay({ out, ...options }), paths: readdirSync(out).map((name) => join(out, name)) };
}

export const TOTALS = 'select count(*) as count, sum(amount) as amount from mi_transaction';
export const statuses = ({ files }) => files.map((file) => file.status);
