import { Failure } from '../finding/failure.ts';
import type { Endpoint } from '../transport/transport.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Whoever opens it closes its transport. */
export async function openEndpoint(_workspace: Workspace, name: string): Promise<Endpoint> {
  throw new Failure('usage', `there is no endpoint named \`${name}\``);
}
