import * as z from 'zod';
import { packageVersion } from '../workspace/package.ts';
import { inputSchema, type Schema } from './input.ts';
import { type OwnRoute, ownRoutes } from './own-routes.ts';
import { checkedResult, errorResult } from './results/files.ts';
import { type Address, pathKeys, type Route } from './route.ts';
import { routes } from './routes.ts';

const BYTES = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } };
const ERRORS =
  '400 wrong usage or contract, 401 not signed in, 403 not allowed, 404 no such thing, 409 refused, ' +
  '413 too large, 429 too many tries, 503 a fault outside that is worth retrying';

const asJson = (schema: object): object => ({ 'application/json': { schema } });

/** Turns zod's schemas into the document's, and gathers those that have names. */
class Components {
  readonly schemas: Record<string, unknown> = {};

  json(schema: z.ZodType): object {
    // As an input, an object may have more keys than it lists, which leaves room to add to results.
    const text = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }));
    const { $schema: _, $defs, ...own } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(this.schemas, $defs);
    return asJson(own);
  }

  responses(content: object): Record<string, object> {
    return { 200: { description: 'Done', content }, default: { description: ERRORS, content: this.json(errorResult) } };
  }
}

function request(route: Route & Address): object {
  const { properties = {}, required = [] } = inputSchema(route);
  const inPath = pathKeys(route);
  const hasBody = route.method === 'POST' && !route.upload;
  const [inBody, inAddress] = [true, false].map((wanted) =>
    Object.entries(properties).filter(([key]) => (hasBody && !inPath.includes(key)) === wanted),
  );
  const parameters: object[] = inAddress!.map(([name, schema]) => ({
    name,
    in: inPath.includes(name) ? 'path' : 'query',
    required: inPath.includes(name) || required.includes(name),
    description: (schema as Schema).type === 'object' ? `Each is given as ${name}.NAME=VALUE.` : undefined,
    schema,
  }));
  if (route.upload) {
    const name = { name: 'name', in: 'query', description: "A raw body's file name.", schema: { type: 'string' } };
    const file = { type: 'array', items: BYTES['application/octet-stream'].schema };
    const form = { 'multipart/form-data': { schema: { type: 'object', properties: { file } } } };
    return { parameters: [...parameters, name], requestBody: { required: true, content: { ...BYTES, ...form } } };
  }
  if (!hasBody) return { parameters };
  const needed = required.filter((key) => !inPath.includes(key));
  const body = {
    type: 'object',
    properties: Object.fromEntries(inBody!),
    required: needed,
    additionalProperties: false,
  };
  return { parameters, requestBody: { required: needed.length > 0, content: asJson(body) } };
}

function describe(route: Route & Address, components: Components): object {
  const { summary, role, outcome } = route.operation;
  const responses = components.responses(route.result ? components.json(route.result) : BYTES);
  if (route.written && outcome)
    responses[422] = { description: 'The file has errors', content: components.json(checkedResult) };
  return { summary, description: `Needs the role ${role}.`, 'x-role': role, ...request(route), responses };
}

function describeOwn({ summary, body, result, open }: OwnRoute, components: Components): object {
  return {
    summary,
    security: open ? [] : undefined,
    requestBody: body && { required: true, content: components.json(body) },
    responses: components.responses(
      typeof result === 'string' ? { [result]: { schema: { type: 'string' } } } : components.json(result),
    ),
  };
}

export function openApi(): object {
  const components = new Components();
  const paths: Record<string, Record<string, object>> = {};
  const add = (operationId: string, { method, path }: Address, entry: object): void => {
    const template = path.replace(/:(\w+)/g, '{$1}');
    paths[template] = { ...paths[template], [method.toLowerCase()]: { operationId, ...entry } };
  };
  for (const [name, route] of Object.entries<Route & Address>(routes)) add(name, route, describe(route, components));
  for (const [name, route] of Object.entries(ownRoutes)) add(name, route, describeOwn(route, components));
  return {
    openapi: '3.1.0',
    info: { title: 'Waybill', version: packageVersion() },
    servers: [{ url: '..' }],
    security: [{ token: [] }],
    paths,
    components: { schemas: components.schemas, securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  };
}
