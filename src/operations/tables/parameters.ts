// What actions, reports and editable tables share: their values, and who may use them.

import * as z from 'zod';
import { roles } from '../../contract/server.ts';
import type { Asking, Settled } from '../../engine/action/arguments.ts';
import { localDate } from '../../engine/calendar/zone.ts';
import { exposedColumns } from '../../engine/report/exposure.ts';
import { openQuery, rowsOf } from '../../engine/report/query.ts';
import { NotAllowed } from '../../finding/failure.ts';
import type { Store } from '../../store/store.ts';
import { hiddenFrom } from '../access/masking.ts';
import type { Context } from '../context.ts';
import type { Role } from '../operation.ts';
import type { ParameterResult } from '../results/parameter.ts';

export const values = z.array(z.string()).default([]).describe('KEY=VALUE');
export const offset = z.int().min(0).default(0).describe('how many rows to pass over').meta({ placeholder: 'count' });
export const limit = z
  .int()
  .min(1)
  .max(10_000)
  .default(100)
  .describe('the most rows to list')
  .meta({ placeholder: 'count' });

export const hasRole = ({ caller }: Context, role: Role): boolean => roles.indexOf(caller.role) >= roles.indexOf(role);

export function requireRole(context: Context, role: Role, what: string): void {
  const { actor, role: own } = context.caller;
  if (!hasRole(context, role)) throw new NotAllowed(`${what} needs the role ${role}, and ${actor} has the role ${own}`);
}

/** Runs the queries of defaults and choices. The store is opened only if there is one. */
export function askingOf(context: Context, open: () => Promise<Store>, hidden = hiddenFrom(context)): Asking {
  return {
    today: localDate(context.now(), context.workspace.timeZone()),
    async query(sql, given) {
      const store = await open();
      const query = await openQuery(store, sql, given);
      return store.transaction(
        async (transaction) =>
          hidden && (await exposedColumns(transaction, query, hidden)).includes(true)
            ? undefined
            : rowsOf(transaction, query),
        { mode: 'read-only' },
      );
    },
  };
}

export function parameterResult({ parameter, default: usual, choices }: Settled): ParameterResult {
  const { name, label, description = null, type, optional, list = false } = parameter;
  const required = !optional && parameter.default === undefined;
  return {
    name,
    label,
    description,
    type: type.kind as ParameterResult['type'],
    required,
    list,
    default: usual,
    choices,
  };
}
