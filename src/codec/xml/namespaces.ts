export const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
const XMLNS_NAMESPACE = 'http://www.w3.org/2000/xmlns/';

/** Why a document may not give this namespace to this prefix, which is empty for the default. */
export function bindingFault(prefix: string, namespace: string): string | undefined {
  if (prefix && !namespace) return 'A prefix cannot be given an empty namespace';
  const reserved =
    prefix === 'xmlns' || namespace === XMLNS_NAMESPACE || (prefix === 'xml') !== (namespace === XML_NAMESPACE);
  return reserved ? 'The prefixes xml and xmlns, and their namespaces, cannot be bound anew' : undefined;
}
