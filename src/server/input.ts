// From a request to an operation's input.
import type { HonoRequest } from 'hono';
import * as z from 'zod';
import { Refusal } from './errors.ts';
import type { Route } from './route.ts';

export type Schema = z.core.JSONSchema.JSONSchema;
export type Input = Record<string, unknown>;

const MAX_JSON_BYTES = 1 << 20;
const PAGE = { default: 100, maximum: 1000 };
const schemas = new WeakMap<Route, Schema>();

/** The input as a request may give it: without any key that names a path on the server. */
export function inputSchema(route: Route): Schema {
  if (schemas.has(route)) return schemas.get(route)!;
  const { $schema: _, ...whole } = z.toJSONSchema(route.operation.input, { io: 'input', unrepresentable: 'any' });
  const isOpen = (key: string): boolean => !['out', route.upload, ...(route.withheld ?? [])].includes(key);
  const properties = Object.entries(whole.properties ?? {})
    .filter(([key]) => isOpen(key))
    .map(([key, value]) => {
      const { placeholder: _, ...property } = value as Schema;
      return [key, key === route.page ? { ...property, ...PAGE } : property];
    });
  const schema = { ...whole, properties: Object.fromEntries(properties), required: whole.required?.filter(isOpen) };
  schemas.set(route, schema);
  return schema;
}

/** Text that is not what its key takes is left as it is, for the operation's schema to refuse. */
function typed(texts: readonly string[], schema: Schema | undefined): unknown {
  if (schema?.type === 'array') return texts.map((text) => typed([text], schema.items as Schema));
  if (texts.length > 1) return texts;
  const text = texts[0]!;
  if ((schema?.type === 'integer' || schema?.type === 'number') && /^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  if (schema?.type === 'boolean' && /^(true|false|1|0|)$/.test(text)) return text !== 'false' && text !== '0';
  return text;
}

function fromTexts(texts: readonly (readonly [string, readonly string[]])[], { properties = {} }: Schema): Input {
  const input: Input = Object.create(null);
  for (const [key, values] of texts) {
    const [, outer = '', inner = ''] = /^(\w+)\.(.+)$/s.exec(key) ?? [];
    if ((properties[outer] as Schema | undefined)?.type === 'object')
      input[outer] = { ...Object(input[outer]), [inner]: typed(values, undefined) };
    else input[key] = typed(values, properties[key] as Schema | undefined);
  }
  return input;
}

export async function jsonBody(request: HonoRequest): Promise<Input> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of request.raw.body ?? []) {
    size += piece.length;
    if (size > MAX_JSON_BYTES) throw new Refusal(413, 'a JSON body may have at most 1 MiB', { Connection: 'close' });
    pieces.push(piece);
  }
  if (size === 0) return {};
  // A form on another site can send any other type without asking first.
  if (!/^application\/json\b/i.test(request.header('Content-Type') ?? ''))
    throw new Refusal(415, 'send the body as JSON, with Content-Type: application/json');
  let body: unknown;
  try {
    body = JSON.parse(Buffer.concat(pieces).toString());
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw new Refusal(400, 'the body is not valid JSON');
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Refusal(400, 'the body must be a JSON object');
  return body as Input;
}

/** The path's keys, the query's and the body's together. `name` in an upload's query is the file's. */
export async function inputOf(route: Route, request: HonoRequest): Promise<Input> {
  const schema = inputSchema(route);
  const query = Object.entries(request.queries()).filter(([key]) => !(route.upload && key === 'name'));
  const path = Object.entries<string>(request.param()).map(([key, value]) => [key, [value]] as const);
  const body = request.method === 'POST' && !route.upload ? await jsonBody(request) : {};
  const input = { ...fromTexts(query, schema), ...body, ...fromTexts(path, schema) };
  const known = Object.keys(schema.properties!);
  const unknown = Object.keys(input).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new Refusal(400, `\`${unknown}\` is not a key of this route, which takes ${known.join(', ') || 'none'}`);
  if (route.page === undefined) return input;
  if (Number(input[route.page]) > PAGE.maximum)
    throw new Refusal(400, `${route.page}: a page has at most ${PAGE.maximum}; ask for the rest by \`next\``);
  return { [route.page]: PAGE.default, ...input };
}
