// The five examples as one workspace, so that one service runs them side by side.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import type { Places } from './places.ts';

export const root = join(import.meta.dirname, '..', '..');
export const FIRST_DAY = '2027-03-01';

const done = { move: 'done', rename: '{id}-{name}' };
const receiving = (from: string, more = {}) => ({ receive: { from, settle: '0 seconds', ...more } });
/** Each example gets its own inbox, and between them they dispose of sources in every way. */
const CHANGES = {
  // The harness's clock jumps a day at a time.
  bankbi: { ...receiving('bank', { accepted: done, rejected: done }), parts: { wait: '1000 days' } },
  'epod-import': receiving('epod', { accepted: 'delete', rejected: 'delete' }),
  'horizon-gate': receiving('horizon'),
  'horizon-mi': receiving('horizon', { accepted: done }),
  'purchase-orders': receiving('orders', { accepted: 'delete', rejected: done }),
  'sapads-payments': receiving('polfs'),
  'polfs-payments': { first: FIRST_DAY },
};

function changed(text: string, name: string): string {
  const contract = parse(text);
  for (const [key, value] of Object.entries(CHANGES[name] ?? {}))
    contract[key] = typeof value === 'object' ? { ...contract[key], ...value } : value;
  return stringify(contract);
}

function copyExamples(directory: string): void {
  let migrations = 0;
  for (const example of readdirSync(join(root, 'examples')))
    for (const folder of ['interfaces', 'layouts', 'actions', 'reference', 'schema']) {
      const [from, to] = [join(root, 'examples', example, folder), join(directory, folder)];
      mkdirSync(to, { recursive: true });
      for (const name of existsSync(from) ? readdirSync(from) : []) {
        const own = folder === 'schema' ? name.replace(/^\d+/, String(++migrations).padStart(3, '0')) : name;
        if (folder !== 'interfaces') cpSync(join(from, name), join(to, own), { recursive: true });
        else writeFileSync(join(to, own), changed(readFileSync(join(from, name), 'utf8'), name.replace('.yaml', '')));
      }
    }
}

/** `keeps` is whether EPOD's outbox declares `keeps_temporary_files`. POLFS's endpoints do the opposite. */
export function writeWorkspace(directory: string, places: Places, keeps: boolean, store?: string): void {
  copyExamples(directory);
  const endpoint = (place: string, more = {}) => [
    place,
    { ...places.endpoint(place), timeout: '2 seconds', backoff: '10 milliseconds', ...more },
  ];
  const endpoints = Object.fromEntries([
    ...['bank', 'epod', 'horizon', 'orders'].map((place) => endpoint(place)),
    endpoint('outbox', { temporary: '{stem}.TMP', keeps_temporary_files: keeps }),
    ...['exchange', 'polfs'].map((place) => endpoint(place, { keeps_temporary_files: !keeps })),
  ]);
  const poll = { local: '300 milliseconds', remote: '400 milliseconds' };
  writeFileSync(
    join(directory, 'waybill.yaml'),
    stringify({ time_zone: 'UTC', store, endpoints, poll, takeover: '4 seconds' }),
  );
}
