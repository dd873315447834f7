import { access, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { Failure } from '../finding/failure.ts';
import { liesInside, makeFolder, NOT_FOR_OTHERS, syncFolder } from '../transport/folder/durable.ts';
import type { Archive } from './archive.ts';
import { fileFailure } from './file-failure.ts';
import { archiveIn } from './shelf.ts';
import type { Vault } from './vault.ts';

/** Touches nothing until it is used. */
export const openArchive = (folder: string): Archive => archiveIn(async () => folderVault(resolve(folder)));

/** A folder outside `workspace` is never made, since it may be a share that is not mounted. */
export function folderVault(folder: string, workspace = folder): Vault {
  const base = liesInside(folder, workspace) ? workspace : folder;

  async function requireShare(): Promise<void> {
    if (liesInside(folder, workspace)) return;
    await access(folder).catch((error: unknown) => {
      const { message } = fileFailure(`Cannot use the archive ${folder}`, error) as Error;
      throw new Failure('outside', `${message}\nMake it, or mount the share that holds it.`);
    });
  }

  async function unlessMissing(error: NodeJS.ErrnoException): Promise<null> {
    if (error.code !== 'ENOENT') throw fileFailure(`Cannot read the archive ${folder}`, error);
    await requireShare();
    return null;
  }

  return {
    place: folder,
    async staging() {
      await requireShare();
      await makeFolder(join(folder, 'incoming'), base, NOT_FOR_OTHERS);
      return join(folder, 'incoming');
    },
    async keep(staged, name) {
      const path = join(folder, name);
      await makeFolder(dirname(path), base, NOT_FOR_OTHERS);
      await rename(staged, path);
      await syncFolder(dirname(path));
    },
    has: async (name) => (await access(join(folder, name)).catch(unlessMissing)) !== null,
    async open(name) {
      const place = join(folder, name);
      const cannotRead = (error: unknown): never => {
        throw fileFailure(`Cannot read the archived file ${place}`, error);
      };
      const file = await open(place).catch(cannotRead);
      const { size } = await file.stat().catch((error: unknown) => file.close().then(() => cannotRead(error)));
      const read = async (offset: number, length: number): Promise<Buffer> =>
        (await file.read(Buffer.alloc(length), 0, length, offset).catch(cannotRead)).buffer;
      return { place, length: size, read, close: () => file.close() };
    },
    async list(under) {
      const entries = await readdir(join(folder, under), { recursive: true, withFileTypes: true }).catch(unlessMissing);
      const files = (entries ?? []).filter((entry) => entry.isFile());
      return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name)).replaceAll(sep, '/'));
    },
    async remove(name) {
      await rm(join(folder, name), { force: true }).catch((error: unknown) => {
        throw fileFailure(`Cannot remove ${name} from the archive ${folder}`, error);
      });
    },
  };
}
