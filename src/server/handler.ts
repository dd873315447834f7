// Runs a route's operation for one request.
import { createReadStream, statSync } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HonoRequest } from 'hono';
import type { Context } from '../operations/context.ts';
import type { Download } from '../operations/download.ts';
import { perform } from '../operations/operation.ts';
import { requireRole } from '../operations/tables/parameters.ts';
import { requireNamed } from '../operations/watch/interfaces.ts';
import { bodyOf, fileHeaders } from './download.ts';
import { Refusal, withoutPaths } from './errors.ts';
import type { Identity } from './gate.ts';
import { type Input, inputOf } from './input.ts';
import type { Route } from './route.ts';
import type { Site } from './site.ts';
import { receiveFiles, type UploadLimits } from './upload.ts';

const MESSAGE_KEYS = new Set(['message', 'problem', 'reason', 'detail']);

function json(route: Route, result: unknown, { workspace }: Context, status = 200): Response {
  const text = JSON.stringify(result, (key, value) => {
    if (typeof value !== 'string') return value;
    if (key === 'path' && route.upload) return undefined;
    return route.quotesPaths || MESSAGE_KEYS.has(key) ? withoutPaths(value, workspace.directory) : value;
  });
  return new Response(text, { status, headers: { 'Content-Type': 'application/json' } });
}

async function uploaded(route: Route, request: HonoRequest, context: Context, limits: UploadLimits): Promise<Input> {
  if (!route.upload) return {};
  const paths = await receiveFiles(request, context.scratch.folder(), limits);
  if (route.operation.input.shape[route.upload].safeParse(paths).success) return { [route.upload]: paths };
  if (paths.length > 1) throw new Refusal(400, 'this route takes one file');
  return { [route.upload]: paths[0] };
}

export async function handle(route: Route, request: HonoRequest, who: Identity, site: Site): Promise<Response> {
  const { operation } = route;
  let spool = '';
  const { context, close } = site.open(who, (bytes) => appendFile(spool, bytes));
  const send = async (file: Download, headers: Record<string, string>): Promise<Response> =>
    new Response(await bodyOf(request.raw.method === 'HEAD' ? [] : file.pieces, request.raw.signal, close), {
      headers,
    });
  let streaming = false;
  try {
    requireRole(context, operation.role, 'this');
    const given = await inputOf(route, request);
    requireNamed(context, given);
    const input = { ...given, ...(await uploaded(route, request, context, site.settings)) };
    // What is written is kept until the end, since only then is it known to be sound.
    if (route.written) spool = join(context.scratch.folder(), 'output');
    if (route.written) await writeFile(spool, '');
    const performed = perform(operation, input, context);
    const result = await (request.method === 'GET' ? context.premises.precedence.first(performed) : performed);
    if (!route.written && !route.streamed) return json(route, result, context);
    if ((operation.outcome?.(result) ?? 'well') !== 'well') return json(route, result, context, 422);
    const file = route.streamed?.(result) ?? {
      name: route.written!(result, input),
      size: statSync(spool).size,
      pieces: { [Symbol.asyncIterator]: () => createReadStream(spool)[Symbol.asyncIterator]() },
    };
    const response = await send(file, route.result ? { 'Content-Type': 'application/json' } : fileHeaders(file));
    streaming = request.raw.method !== 'HEAD';
    return response;
  } finally {
    if (!streaming) await close();
  }
}
