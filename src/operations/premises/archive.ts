import type { Archive } from '../../archive/archive.ts';
import { folderVault } from '../../archive/folder.ts';
import { archiveIn } from '../../archive/shelf.ts';
import type { Vault } from '../../archive/vault.ts';
import { Failure } from '../../finding/failure.ts';
import { siteOf } from '../../transport/site.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { underKey } from './endpoints.ts';

/** So that a service keeps its connections to a bucket from one operation to the next. */
const vaults = new WeakMap<Workspace, Vault>();

async function openVault(workspace: Workspace): Promise<Vault> {
  const { archive } = workspace.settings();
  if (!archive) return folderVault(workspace.archivePath());
  const site = siteOf(archive, workspace);
  const { address } = site;
  if (address.scheme === 'file') return folderVault(address.path, workspace.directory);
  if (address.scheme !== 's3') throw new Failure('usage', 'an archive is a folder or an s3:// URL');
  const { bucketVault } = await import('../../archive/bucket.ts');
  return bucketVault({ ...site, address }, workspace.statePath('staging'));
}

export async function vaultOf(workspace: Workspace): Promise<Vault> {
  if (!vaults.has(workspace)) vaults.set(workspace, await underKey('archive', () => openVault(workspace)));
  return vaults.get(workspace)!;
}

/** Touches nothing until it is used. */
export const archiveOf = (workspace: Workspace): Archive => archiveIn(() => vaultOf(workspace));
