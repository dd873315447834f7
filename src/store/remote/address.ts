import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A socket's path may have 104 bytes on macOS and 108 on Linux. */
const LONGEST_PATH = 100;

/** It holds the socket, and only its owner may enter it. */
export const serviceFolder = (storePath: string): string => `${storePath}.service`;
export const socketPath = (storePath: string): string => join(serviceFolder(storePath), 'socket');

/** Gives `use` a path to the store's socket that is short enough to bind or connect to. */
export async function withAddress<T>(storePath: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(socketPath(storePath)) <= LONGEST_PATH) return use(socketPath(storePath));
  const near = await mkdtemp(join(tmpdir(), 'waybill-'));
  try {
    await symlink(serviceFolder(storePath), join(near, 's'));
    return await use(join(near, 's', 'socket'));
  } finally {
    await rm(near, { recursive: true });
  }
}
