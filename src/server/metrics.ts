import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { figures } from '../operations/watch/vitals.ts';
import type { Site } from './site.ts';

let ofProcess: Registry | undefined;

/** They are taken once for the process, since their observers can never be stopped. */
function processMetrics(): Registry {
  if (ofProcess) return ofProcess;
  ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  return ofProcess;
}

/** Taken from the store at each scrape, so that they hold across restarts and machines. */
async function ledgerMetrics(site: Site): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `waybill_${name}`, help, labelNames, registers: [registry] });
  const ledger = await site.use(figures).catch(() => undefined);
  gauge('store_up', 'Whether the store answers.').set(ledger ? 1 : 0);
  const labels = ['interface', 'direction', 'status'];
  const files = gauge('files', 'Files in the ledger.', labels);
  const records = gauge('records', 'Records in those files.', labels);
  const latest = gauge('last_file_timestamp_seconds', 'When the latest of those files came or was made.', labels);
  for (const { files: fileCount, records: recordCount, latest: time, ...which } of ledger?.files ?? []) {
    files.set(which, fileCount);
    records.set(which, recordCount);
    latest.set(which, Date.parse(`${time}Z`) / 1000);
  }
  const alerts = gauge('alerts_open', 'Alerts that are open.', ['interface', 'kind']);
  for (const { open, ...which } of ledger?.alerts ?? []) alerts.set(which, open);
  return registry;
}

export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: 'waybill_http_request_duration_seconds',
    help: 'Time to the start of each response.',
    labelNames: ['method', 'route', 'status'],
    registers: [this.#registry],
  });

  observe(labels: { method: string; route: string; status: number }, seconds: number): void {
    this.#requests.observe(labels, seconds);
  }

  async response(site: Site): Promise<Response> {
    const all = Registry.merge([await ledgerMetrics(site), this.#registry, processMetrics()]);
    return new Response(await all.metrics(), { headers: { 'Content-Type': all.contentType } });
  }
}
