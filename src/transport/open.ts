import type { EndpointSettings } from '../contract/endpoint.ts';
import { addressUnder } from './address.ts';
import { folderBackend } from './folder/session.ts';
import { guarded } from './guarded.ts';
import type { Backend } from './session.ts';
import { type Site, type Surroundings, siteOf } from './site.ts';
import type { Transport } from './transport.ts';

async function backendOf(site: Site): Promise<Backend> {
  const { address } = site;
  if (address.scheme === 'file') return folderBackend(address.path, site.workspace, site.timeout);
  if (address.scheme.startsWith('ftp')) return (await import('./ftp/session.ts')).ftpBackend({ ...site, address });
  if (address.scheme === 'sftp') return (await import('./sftp/session.ts')).sftpBackend({ ...site, address });
  return (await import('./s3/session.ts')).s3Backend({ ...site, address });
}

/** Touches nothing outside until it is used. */
export async function openTransport(
  settings: EndpointSettings,
  surroundings: Surroundings,
  folder?: string,
): Promise<Transport> {
  const site = siteOf(settings, surroundings);
  const address = folder === undefined ? site.address : addressUnder(site.address, folder);
  return guarded(await backendOf({ ...site, address }), site, settings.max_files);
}
