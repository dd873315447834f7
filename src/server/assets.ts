import { readFile } from 'node:fs/promises';
import { getMimeType } from 'hono/utils/mime';
import { packagePath } from '../workspace/package.ts';
import { Refusal } from './errors.ts';

/** One of the console's own files. They hold no data, and draw the sign-in page, so anyone may have them. */
export async function asset(name: string): Promise<Response> {
  const bytes = /^\w[\w.-]*$/.test(name) && (await readFile(packagePath('dist', 'console', name)).catch(() => false));
  if (typeof bytes === 'boolean') throw new Refusal(404, 'there is no such page');
  const type = getMimeType(name) ?? 'application/octet-stream';
  return new Response(bytes, { headers: { 'Content-Type': type, 'Cache-Control': 'no-cache' } });
}
