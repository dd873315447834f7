import { runLanes } from './lanes.ts';
import type { Service } from './service.ts';

/** Does the passes' jobs until the signal. On PostgreSQL it shares them with any other service on the same store. */
export async function runJobs(service: Service, signal: AbortSignal): Promise<void> {
  const address = service.edition.workspace.storeAddress();
  if (address.kind === 'duckdb') return runLanes(service, signal);
  const { canQueue, runNode } = await import('./nodes/queue.ts');
  if (await canQueue(service)) return runNode(service, address.url, signal);
  service.log.warn('This role may not create the schema of the job queue, so no other node can take over its work');
  return runLanes(service, signal);
}
