// The server as a function from request to response.
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import { routePath } from 'hono/route';
import { isStoreUp } from '../operations/watch/vitals.ts';
import { type App, api, type Estate } from './api.ts';
import { asset } from './assets.ts';
import { answerTo, Refusal } from './errors.ts';
import type { Exchange, Gate } from './gate.ts';
import { knownHostsOnly, securityHeaders } from './guard.ts';
import { Metrics } from './metrics.ts';
import type { Site } from './site.ts';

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
