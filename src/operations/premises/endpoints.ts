import { Failure } from '../../finding/failure.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { asFailure } from '../system-failure.ts';

/** Says which key of waybill.yaml a mistake lies under. */
export async function underKey<T>(key: string, open: () => Promise<T>): Promise<T> {
  try {
    return await open();
  } catch (error) {
    const failure = asFailure(error);
    if (!failure) throw error;
    throw new Failure('usage', `waybill.yaml: ${key}: ${failure.message}`);
  }
}

/** Whoever opens it closes its transport. `folder` is relative to the endpoint's own. */
export async function openEndpoint(workspace: Workspace, name: string, folder?: string): Promise<Endpoint> {
  const { endpoints } = workspace.settings();
  if (!Object.hasOwn(endpoints, name)) {
    const where = workspace.env === undefined ? 'waybill.yaml' : `the environment ${workspace.env}`;
    const known = Object.keys(endpoints).join(', ') || 'none';
    throw new Failure('usage', `${where} has no endpoint named \`${name}\`; it has ${known}`);
  }
  const settings = endpoints[name]!;
  const { publish, marker, temporary, keeps_temporary_files } = settings;
  const { openTransport } = await import('../../transport/open.ts');
  const transport = await underKey(`endpoints.${name}`, () => openTransport(settings, workspace, folder));
  return { name, settings: { publish, marker, temporary, keeps_temporary_files }, transport };
}
