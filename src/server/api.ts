// One workspace's routes under /api.
import { basename } from 'node:path';
import { Hono } from 'hono';
import type * as z from 'zod';
import { packageVersion } from '../workspace/package.ts';
import type { About } from './about.ts';
import { Refusal } from './errors.ts';
import { Changes } from './events.ts';
import type { Exchange, Gate, Identity } from './gate.ts';
import { sameOriginOnly } from './guard.ts';
import { handle } from './handler.ts';
import { jsonBody } from './input.ts';
import { openApi } from './openapi.ts';
import { passwordChange, signIn } from './own-routes.ts';
import type { Address, Route } from './route.ts';
import { routes } from './routes.ts';
import type { Site } from './site.ts';

export type App = Hono<{ Bindings: Exchange['env'] }>;

interface Wing {
  readonly name: string;
  readonly description?: string;
  readonly site: Site;
}

export interface Estate {
  readonly site: Site;
  readonly siblings: readonly Wing[];
  readonly gate: Gate;
  readonly stopping: AbortSignal;
}

async function bodyAs<T>(c: Exchange, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await jsonBody(c.req));
  if (parsed.success) return parsed.data;
  throw new Refusal(400, parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('\n'));
}

function about(who: Identity, site: Site, siblings: readonly Wing[]): Promise<About> {
  return site.use(({ workspace, now }) => ({
    ...who,
    can_sign_out: who.via === 'link' || who.via === 'password',
    workspace: siblings.find((wing) => wing.site === site)?.name ?? basename(workspace.directory),
    env: workspace.env ?? null,
    time_zone: workspace.timeZone(),
    now: now().toISOString(),
    version: packageVersion(),
    max_upload: site.settings.max_upload,
    siblings: siblings.map(({ name, description }) => ({ name, description, url: `../${name}/` })),
  }));
}

/** Makes handlers that answer only someone whom the gate knows. */
const knownTo =
  (gate: Gate) => (answer: (c: Exchange, who: Identity) => Response | Promise<Response>) => async (c: Exchange) =>
    answer(c, await gate.identify(c));

function addSessions(app: App, site: Site, { gate, siblings }: Estate): void {
  const known = knownTo(gate);
  app.post('/api/session', async (c) => {
    const given = await bodyAs(c, signIn);
    const who = await ('token' in given
      ? gate.signInByLink(c, given.token)
      : gate.signIn(c, given.name, given.password));
    return c.json(await about(who, site, siblings));
  });
  app.delete(
    '/api/session',
    known(async (c, who) => {
      await gate.signOut(c, who);
      return c.json({});
    }),
  );
  app.post(
    '/api/password',
    known(async (c, who) => {
      const { password, new_password } = await bodyAs(c, passwordChange);
      await gate.changePassword(c, who, password, new_password);
      return c.json({});
    }),
  );
}

function addOperations(app: App, site: Site, gate: Gate): void {
  const known = knownTo(gate);
  const table: (Route & Address)[] = Object.values(routes);
  for (const route of table)
    app.on(
      route.method,
      route.path,
      known((c, who) => handle(route, c, who, site)),
    );
  for (const path of new Set(table.map((route) => route.path))) {
    const allowed = table
      .filter((route) => route.path === path)
      .map(({ method }) => method)
      .join(', ');
    app.all(
      path,
      known(() => {
        throw new Refusal(405, `this route takes ${allowed}`, { Allow: allowed });
      }),
    );
  }
}

export function api(site: Site, estate: Estate): App {
  const { gate, siblings, stopping } = estate;
  const app: App = new Hono();
  const changes = new Changes(site);
  const known = knownTo(gate);
  app.use('/api/*', sameOriginOnly(site.settings.url));
  addSessions(app, site, estate);
  app.get(
    '/api/about',
    known(async (c, who) => c.json(await about(who, site, siblings))),
  );
  app.get(
    '/api/events',
    known((c) => changes.stream(c, stopping)),
  );
  app.get(
    '/api/openapi.json',
    known((c) => c.json(openApi())),
  );
  addOperations(app, site, gate);
  app.all(
    '/api/*',
    known(() => {
      throw new Refusal(404, 'there is no such route; /api/openapi.json lists them');
    }),
  );
  return app;
}
