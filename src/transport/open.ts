import type { EndpointSettings } from '../contract/endpoint.ts';
import { Failure } from '../finding/failure.ts';
import { folderBackend } from './folder/session.ts';
import { guarded } from './guarded.ts';
import type { Backend } from './session.ts';
import { type Site, type Surroundings, siteOf } from './site.ts';
import type { Transport } from './transport.ts';

async function backendOf(site: Site): Promise<Backend> {
  const { address } = site;
  if (address.scheme === 'file') return folderBackend(address.path, site.workspace, site.timeout);
  throw new Failure('usage', `${address.scheme}:// is not built yet`);
}

/** Touches nothing outside until it is used. */
export async function openTransport(settings: EndpointSettings, surroundings: Surroundings): Promise<Transport> {
  const site = siteOf(settings, surroundings);
  return guarded(await backendOf(site), site, settings.max_files);
}
