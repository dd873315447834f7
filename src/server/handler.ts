// Runs a route's operation for one request.
import type { Context } from '../operations/context.ts';
import { perform } from '../operations/operation.ts';
import { requireRole } from '../operations/tables/parameters.ts';
import { requireNamed } from '../operations/watch/interfaces.ts';
import { bodyOf, fileHeaders, ownPieces } from './download.ts';
import { Refusal, withoutPaths } from './errors.ts';
import type { Exchange, Identity } from './gate.ts';
import { type Input, inputOf } from './input.ts';
import type { Route } from './route.ts';
import type { Site } from './site.ts';
import { openSpool, type Spool } from './spool.ts';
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

async function uploaded(route: Route, c: Exchange, context: Context, limits: UploadLimits): Promise<Input> {
  if (!route.upload) return {};
  const paths = await receiveFiles(c, context.scratch.folder(), limits);
  if (route.operation.input.shape[route.upload].safeParse(paths).success) return { [route.upload]: paths };
  if (paths.length > 1) throw new Refusal(400, 'this route takes one file');
  return { [route.upload]: paths[0] };
}

export async function handle(route: Route, c: Exchange, who: Identity, site: Site): Promise<Response> {
  const { operation } = route;
  let spool: Spool | undefined;
  const { context, close } = site.open(who, (bytes) => spool!.write(bytes));
  let streaming = false;
  try {
    requireRole(context, operation.role, 'this');
    const given = await inputOf(route, c.req);
    requireNamed(context, given);
    const input = { ...given, ...(await uploaded(route, c, context, site.settings)) };
    if (route.written) spool = await openSpool(context);
    const performed = perform(operation, input, context);
    const result = await (c.req.method === 'GET' ? context.premises.precedence.first(performed) : performed);
    if (!route.written && !route.streamed) return json(route, result, context);
    if ((operation.outcome?.(result) ?? 'well') !== 'well') return json(route, result, context, 422);
    const file = spool ? await spool.as(route.written!(result, input)) : ownPieces(route.streamed!(result));
    const headers = route.result ? { 'Content-Type': 'application/json' } : fileHeaders(file);
    if (c.req.raw.method === 'HEAD') return new Response(null, { headers });
    const body = await bodyOf(file.pieces, c.req.raw.signal, close);
    streaming = true;
    return new Response(body, { headers });
  } finally {
    if (!streaming) await close();
  }
}
