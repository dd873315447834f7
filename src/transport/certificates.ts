import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { type ConnectionOptions, createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { Failure } from '../finding/failure.ts';
import { codeOf, Fault } from './fault.ts';
import type { Site } from './site.ts';

const BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
let system: SecureContext | undefined;

/** Node alone would trust only the roots that it was built with, and not a company's own. */
function systemRoots(): SecureContext {
  const files = [process.env.SSL_CERT_FILE ?? BUNDLES.find(existsSync), process.env.NODE_EXTRA_CA_CERTS];
  const found = files.flatMap((file) => (file && existsSync(file) ? [readFileSync(file, 'utf8')] : []));
  return createSecureContext({ ca: [...rootCertificates, ...found] });
}

function ownRoots(ca: string): SecureContext {
  try {
    new X509Certificate(ca);
  } catch {
    throw new Failure('usage', '`ca` holds no certificate: it needs PEM text, from -----BEGIN CERTIFICATE----- on');
  }
  // The partial chain lets `ca` be the server's own certificate, whoever signed it.
  return createSecureContext({ ca, allowPartialTrustChain: true });
}

export function tlsOptions(site: Site, host?: string): ConnectionOptions {
  const ca = site.pem('ca');
  if (!ca) system ??= systemRoots();
  const name = site.text('server_name') ?? host;
  const secureContext = ca ? ownRoots(ca) : system;
  return { secureContext, rejectUnauthorized: true, ...(name && !isIP(name) && { servername: name }) };
}

/** Undefined if the error is not about a certificate. `server` is what `openssl s_client` needs to reach it. */
export function certificateFault(error: unknown, server: string): Fault | undefined {
  const code = codeOf(error) ?? '';
  if (!/CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/.test(code)) return undefined;
  const reason = `its certificate is not trusted: ${(error as Error).message.replace(/ \(\w+ socket\)$/, '')}`;
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    const advice = "Use the certificate's name as the host, or give that name as `server_name` in waybill.yaml.";
    return new Fault(reason, { advice });
  }
  if (/EXPIRED|NOT_YET_VALID/.test(code)) {
    return new Fault(reason, { advice: "Check this machine's clock, and ask the server's owner to renew it." });
  }
  const advice = [
    "Ask the server's owner for the certificate, or fetch it and have them confirm the fingerprint:",
    `  openssl s_client ${server} </dev/null | openssl x509 -fingerprint -sha256 | tee server.pem`,
    'Then set `ca: server.pem` beside `url` in waybill.yaml.',
  ];
  return new Fault(reason, { advice: advice.join('\n') });
}
