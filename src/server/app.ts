// The server as a function from request to response.
import { basename } from 'node:path';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import { routePath } from 'hono/route';
import type * as z from 'zod';
import { isStoreUp } from '../operations/watch/vitals.ts';
import { packageVersion } from '../workspace/package.ts';
import type { About } from './about.ts';
import { asset } from './assets.ts';
import { answerTo, Refusal } from './errors.ts';
import { Changes } from './events.ts';
import type { Exchange, Gate, Identity } from './gate.ts';
import { knownHostsOnly, sameOriginOnly, securityHeaders } from './guard.ts';
import { handle } from './handler.ts';
import { jsonBody } from './input.ts';
import { Metrics } from './metrics.ts';
import { openApi } from './openapi.ts';
import { passwordChange, signIn } from './own-routes.ts';
import type { Address, Route } from './route.ts';
import { routes } from './routes.ts';
import type { Site } from './site.ts';

type App = Hono<{ Bindings: Exchange['env'] }>;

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

function api(site: Site, { gate, siblings, stopping }: Estate): App {
  const app: App = new Hono();
  const changes = new Changes(site);
  const known = (answer: (c: Exchange, who: Identity) => Response | Promise<Response>) => async (c: Exchange) =>
    answer(c, await gate.identify(c));
  app.use('/api/*', sameOriginOnly(site.settings.url));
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
  app.all(
    '/api/*',
    known(() => {
      throw new Refusal(404, 'there is no such route; /api/openapi.json lists them');
    }),
  );
  return app;
}

/** Swaps the link's token for a cookie, and takes it out of the address. With a stale one, the console asks who it is. */
async function frontPage(c: Exchange, gate: Gate, leadsTo?: string): Promise<Response> {
  const token = c.req.query('token');
  if (token === undefined) return leadsTo ? c.redirect(leadsTo) : asset('index.html');
  await gate.signInByLink(c, token).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  return c.redirect(leadsTo ?? './', 303);
}

export async function createApp(estate: Estate): Promise<App> {
  const { site, siblings, gate } = estate;
  const { settings, logger } = site;
  const app: App = new Hono();
  const metrics = new Metrics();
  const directoryOf = (one: Site): Promise<string> => one.use(({ workspace }) => workspace.directory);
  const directories = await Promise.all([site, ...siblings.map((wing) => wing.site)].map(directoryOf));
  app.onError((err, c) => {
    const wing = siblings.findIndex(({ name }) => c.req.path.startsWith(`/${name}/`));
    const [response, unexpected] = answerTo(err, directories[wing + 1]!);
    if (unexpected && !c.req.raw.signal.aborted) logger.error({ err, path: c.req.path }, 'a request failed');
    return response;
  });
  app.notFound(() => answerTo(new Refusal(404, 'there is no such page'), directories[0]!)[0]);
  app.use(securityHeaders(settings.tls !== undefined), async (c, next) => {
    const start = performance.now();
    await next();
    const facts = { method: c.req.method, route: routePath(c), status: c.res.status };
    metrics.observe(facts, (performance.now() - start) / 1000);
    if (!/^(GET|HEAD)$/.test(facts.method)) logger.info({ ...facts, path: c.req.path }, 'request');
  });
  // Before the check of the host, since a load balancer asks by whatever name it has.
  app.get('/healthz', async (c) =>
    (await site.use(isStoreUp)) ? c.json({ status: 'ok' }) : c.json({ status: 'store unreachable' }, 503),
  );
  app.use(knownHostsOnly(settings.address, settings.url));
  app.get('/metrics', async (c) => (await gate.identify(c)) && metrics.response(site));
  for (const wing of [...siblings, undefined]) {
    const base = wing ? `/${wing.name}` : '';
    const leadsTo = !wing && siblings[0] ? `${siblings[0].name}/` : undefined;
    if (wing) app.get(base, (c) => c.redirect(`${wing.name}/${new URL(c.req.url).search}`));
    app.route(base || '/', api(wing?.site ?? site, estate));
    app.get(`${base}/`, (c) => frontPage(c, gate, leadsTo));
    app.get(`${base}/:name`, etag(), (c) => asset(c.req.param('name')));
  }
  return app;
}
