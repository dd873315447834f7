export const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';
const XMLNS_NAMESPACE = 'http://www.w3.org/2000/xmlns/';

/** Why a document may not give this namespace to this prefix, which is empty for the default. */
export function bindingFault(prefix: string, namespace: string): string | undefined {
  if (prefix && !namespace) return 'A prefix cannot be given an empty namespace';
  const reserved =
    prefix === 'xmlns' || namespace === XMLNS_NAMESPACE || (prefix === 'xml') !== (namespace === XML_NAMESPACE);
  return reserved ? 'The prefixes xml and xmlns, and their namespaces, cannot be bound anew' : undefined;
}

interface Binding {
  /** That of the element which declares it. */
  readonly depth: number;
  readonly prefix: string;
  readonly namespace: string;
}

/** The declarations in force. A prefix is found in the same time however many there are. */
export class Bindings {
  /** That of the latest. */
  depth = -1;
  private readonly current = new Map([['xml', XML_NAMESPACE]]);
  /** What each declaration took the place of. */
  private readonly hidden: Binding[] = [];

  namespaceOf(prefix: string): string {
    return this.current.get(prefix) ?? '';
  }

  /** Gives how many are now in force. */
  add({ depth, prefix, namespace }: Binding): number {
    const count = this.hidden.push({ depth: this.depth, prefix, namespace: this.namespaceOf(prefix) });
    this.current.set(prefix, namespace);
    this.depth = depth;
    return count;
  }

  drop(): void {
    const { depth, prefix, namespace } = this.hidden.pop()!;
    this.current.set(prefix, namespace);
    this.depth = depth;
  }
}
