import { BlockList, isIPv6 } from 'node:net';
import type { HonoRequest } from 'hono';
import { type ProxySettings, roles } from '../contract/server.ts';
import { isSameSecret } from '../operations/access/secrets.ts';
import type { Role } from '../operations/operation.ts';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** A company's sign-on proxy, whose headers are believed only once it has shown itself to be the proxy. */
export class SignOn {
  readonly #settings: ProxySettings;
  readonly #secret?: string;
  readonly #networks = new BlockList();

  constructor(settings: ProxySettings, secret?: string) {
    this.#settings = settings;
    this.#secret = secret;
    for (const network of settings.from ?? []) {
      const [address = '', prefix] = network.split('/');
      if (prefix === undefined) this.#networks.addAddress(address, familyOf(address));
      else this.#networks.addSubnet(address, Number(prefix), familyOf(address));
    }
  }

  sent(request: HonoRequest, peer: string): boolean {
    if (this.#settings.from && !this.#networks.check(peer, familyOf(peer))) return false;
    return this.#secret === undefined || isSameSecret(request.header('X-Waybill-Proxy-Secret') ?? '', this.#secret);
  }

  /** Two values mean that the proxy added its own to the client's, in place of replacing it. */
  nameIn(request: HonoRequest): string | undefined {
    const name = Buffer.from(request.header(this.#settings.user_header) ?? '', 'latin1').toString();
    return /^[^,\p{Cc}]{1,200}$/u.test(name) ? name.toLowerCase() : undefined;
  }

  /** The highest that their groups give. */
  roleIn(request: HonoRequest): Role | undefined {
    const { groups, groups_header, role } = this.#settings;
    const given = (request.header(groups_header) ?? '').split(',').map((group) => groups[group.trim()]);
    return roles.findLast((each) => given.includes(each)) ?? role;
  }
}
