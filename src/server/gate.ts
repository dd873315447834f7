// Tells who is asking: by a bearer token, the sign-on proxy's word or a session's cookie.
import type { HttpBindings } from '@hono/node-server';
import type { Context as HonoContext } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { OWNER } from '../operations/access/accounts.ts';
import { fingerprint, isSameSecret, newSecret } from '../operations/access/secrets.ts';
import * as sessions from '../operations/access/sessions.ts';
import type { About } from './about.ts';
import { Refusal } from './errors.ts';
import type { SignOn } from './proxy.ts';
import type { Site } from './site.ts';
import { Throttle } from './throttle.ts';

export type Exchange = HonoContext<{ Bindings: HttpBindings }>;

export interface Identity extends sessions.Holder {
  readonly via: About['via'];
}

export interface Keys {
  /** The printed link's token, unless that is turned off. */
  readonly link?: string;
  readonly signOn?: SignOn;
  readonly sessionMilliseconds: number;
}

const LINK_HOLDER: Identity = { name: OWNER, role: 'admin', via: 'link' };

const peerOf = (c: Exchange): string => c.env.incoming.socket.remoteAddress ?? '';
/** A browser shares a host's cookies among its ports. */
const cookieName = (c: Exchange): string => `waybill_${new URL(c.req.url).port || 'session'}`;
const unknown = (message: string): Refusal => new Refusal(401, message, { 'WWW-Authenticate': 'Bearer' });

export class Gate {
  readonly #site: Site;
  readonly #keys: Keys;
  /** When each of the link's sessions ends, by its hash. They go with the process, as the link does. */
  readonly #linkSessions = new Map<string, number>();
  readonly #byName = new Throttle(5);
  readonly #byAddress = new Throttle(20);

  constructor(site: Site, keys: Keys) {
    this.#site = site;
    this.#keys = keys;
  }

  async identify(c: Exchange): Promise<Identity> {
    const [, token] = /^Bearer +(\S+)$/i.exec(c.req.header('Authorization') ?? '') ?? [];
    // A proxy may pass on a bearer token of its own, which is none of ours.
    const who = (token && (await this.#byToken(token))) || (await this.#bySignOn(c)) || (await this.#byCookie(c));
    if (who) return who;
    if (token) throw unknown('this token is not known, or has expired');
    throw unknown('sign in, open the link that `waybill serve` printed, or send a token as `Authorization: Bearer`');
  }

  async #byToken(token: string): Promise<Identity | undefined> {
    if (this.#isLink(token)) return LINK_HOLDER;
    const holder = await this.#site.use((context) => sessions.holderOfToken(context, token));
    return holder && { name: holder.name, role: holder.role, via: 'token' };
  }

  async #bySignOn(c: Exchange): Promise<Identity | undefined> {
    const { signOn } = this.#keys;
    const name = signOn?.sent(c.req, peerOf(c)) ? signOn.nameIn(c.req) : undefined;
    if (name === undefined) return undefined;
    const role = (await this.#site.use((context) => sessions.userNamed(context, name)))?.role ?? signOn!.roleIn(c.req);
    if (role === undefined) throw new Refusal(403, `${name} has no role here; ask an admin for one`);
    return { name, role, via: 'proxy' };
  }

  async #byCookie(c: Exchange): Promise<Identity | undefined> {
    const session = getCookie(c, cookieName(c));
    if (!session) return undefined;
    if ((this.#linkSessions.get(fingerprint(session)) ?? 0) > Date.now()) return LINK_HOLDER;
    const holder = await this.#site.use((context) => sessions.holderOfSession(context, session));
    return holder && { name: holder.name, role: holder.role, via: 'password' };
  }

  #isLink(token: string): boolean {
    return this.#keys.link !== undefined && isSameSecret(token, this.#keys.link);
  }

  /** Behind the proxy, that is the address which the proxy added last. */
  #addressOf(c: Exchange): string {
    const forwarded = this.#keys.signOn?.sent(c.req, peerOf(c)) ? c.req.header('X-Forwarded-For') : undefined;
    return forwarded?.split(',').at(-1)?.trim().slice(0, 45) || peerOf(c);
  }

  #note(c: Exchange, actor: string, action: string, result: string): Promise<void> {
    const where = `${result}, from ${this.#addressOf(c) || 'this process'}`;
    return this.#site.use((context) => sessions.noteAccess(context, actor, action, where));
  }

  #keep(c: Exchange, session: string): void {
    setCookie(c, cookieName(c), session, {
      httpOnly: true,
      sameSite: 'Strict',
      secure: this.#site.settings.tls !== undefined || /^https:/.test(this.#site.settings.url ?? ''),
      // Browsers keep none for more than 400 days.
      maxAge: Math.min(Math.ceil(this.#keys.sessionMilliseconds / 1000), 400 * 86_400),
    });
  }

  /** Runs a guess at a user's password, unless there have been too many. */
  async #guess<T>(c: Exchange, name: string, guess: () => Promise<T>): Promise<T> {
    const address = this.#addressOf(c);
    this.#byAddress.admit(address, Date.now());
    this.#byName.admit(name, Date.now());
    const result = await guess();
    if (result) this.#byAddress.forgive(address);
    if (result) this.#byName.forget(name);
    return result;
  }

  async signInByLink(c: Exchange, token: string): Promise<Identity> {
    if (!this.#isLink(token)) throw unknown('this is not the token that `waybill serve` printed when it last started');
    const [session, now] = [newSecret(), Date.now()];
    await this.#note(c, OWNER, 'sign-in', 'by the link');
    for (const [id, end] of this.#linkSessions) if (end <= now) this.#linkSessions.delete(id);
    this.#linkSessions.set(fingerprint(session), now + this.#keys.sessionMilliseconds);
    this.#keep(c, session);
    return LINK_HOLDER;
  }

  async signIn(c: Exchange, name: string, password: string): Promise<Identity> {
    const who = await this.#guess(c, name.toLowerCase(), async () => {
      const user = await this.#site.use((context) => sessions.userNamed(context, name));
      const { sessionMilliseconds } = this.#keys;
      const session = await this.#site.use((context) =>
        sessions.startSession(context, user, password, sessionMilliseconds),
      );
      // What was typed for a name may be a password, so only a real user's is recorded.
      await this.#note(c, user?.name ?? '(unknown)', 'sign-in', session ? 'by password' : 'refused');
      if (session) this.#keep(c, session);
      return session ? user : undefined;
    });
    if (!who) throw unknown('the name or the password is wrong');
    return { name: who.name, role: who.role, via: 'password' };
  }

  async signOut(c: Exchange, who: Identity): Promise<void> {
    const session = deleteCookie(c, cookieName(c));
    if (!session) return;
    this.#linkSessions.delete(fingerprint(session));
    await this.#site.use((context) => sessions.endSession(context, session));
    await this.#note(c, who.name, 'sign-out', 'done');
  }

  async changePassword(c: Exchange, who: Identity, old: string, next: string): Promise<void> {
    if (who.via !== 'password') throw new Refusal(403, 'only someone who signed in with a password can change it');
    const kept = getCookie(c, cookieName(c))!;
    const changed = await this.#guess(c, who.name, () =>
      this.#site.use((context) => sessions.changePassword(context, who.name, { old, next, kept })),
    );
    await this.#note(c, who.name, 'change-password', changed ? 'done' : 'refused');
    if (!changed) throw new Refusal(403, 'the present password is wrong');
  }
}
