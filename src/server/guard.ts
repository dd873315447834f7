// Keeps other sites from acting through a user's browser.
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { Refusal } from './errors.ts';

export const securityHeaders = (tls: boolean): MiddlewareHandler =>
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'self'"],
      baseUri: ["'none'"],
      objectSrc: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
    xFrameOptions: 'DENY',
    referrerPolicy: 'same-origin',
    strictTransportSecurity: tls && 'max-age=15552000',
  });

/** Another site can point a name of its own at this address, and would then be of the same origin. */
export function knownHostsOnly(address: string, url: string | undefined): MiddlewareHandler {
  const names = ['localhost', hostname(), address, url ? new URL(url).hostname : ''].map((name) => name.toLowerCase());
  return (c, next) => {
    const name = new URL(c.req.url).hostname;
    if (names.includes(name) || isIP(name.replace(/^\[|\]$/g, ''))) return next();
    throw new Refusal(421, `this server is not known as ${name}; if it should be, set \`server.url\` in waybill.yaml`);
  };
}

/** A cookie's SameSite is not enough: it takes another port, or a neighbouring name, for the same site. */
export function sameOriginOnly(url: string | undefined): MiddlewareHandler {
  return async (c, next) => {
    const [origin, site = 'none'] = [c.req.header('Origin'), c.req.header('Sec-Fetch-Site')];
    const ours = [new URL(c.req.url).origin, url && new URL(url).origin];
    if (site !== 'same-origin' && (site !== 'none' || (origin !== undefined && !ours.includes(origin))))
      throw new Refusal(403, 'a page of another site may not call this API');
    await next();
    c.header('Cache-Control', 'no-store');
  };
}
