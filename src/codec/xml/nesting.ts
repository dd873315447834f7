import type { Limits } from '../../contract/model.ts';
import { raise } from '../../finding/limit.ts';
import { type Name, type Names, type Term, XmlFault } from './names.ts';
import { Bindings, bindingFault } from './namespaces.ts';
import { type Attribute, attributeValue } from './tokens.ts';

/** The open elements, and the namespaces in force inside them. */
export class Nesting {
  depth = 0;
  /** Whether the document's element has closed. */
  rooted = false;
  /** Changes whenever the namespaces do. */
  scope = 0;
  private readonly open: Name[] = [];
  private readonly names: Names;
  private readonly limits: Limits;
  private bindings = new Bindings();

  constructor(names: Names, limits: Limits) {
    this.names = names;
    this.limits = limits;
  }

  reset(): void {
    this.depth = 0;
    this.rooted = false;
    this.bindings = new Bindings();
    this.scope++;
  }

  get innermost(): Name | undefined {
    return this.depth > 0 ? this.open[this.depth - 1] : undefined;
  }

  get isDeepest(): boolean {
    return this.depth === this.limits.depth;
  }

  namespaceOf({ prefix, shown }: Name, at: number): string {
    const bound = this.bindings.namespaceOf(prefix);
    if (!bound && prefix) throw new XmlFault(at, `The prefix of ${shown} is not declared`);
    return bound;
  }

  /** Goes into the element whose tag is at `start` in `b`, and gives its term. `leave` takes that back. */
  enter(name: Name, attributes: readonly Attribute[], b: Buffer, start: number): Term {
    const { depth } = this;
    if (depth === 0 && this.rooted)
      throw new XmlFault(start, `<${name.shown}> comes after the document's element; two files may have been joined`);
    if (this.isDeepest)
      throw new XmlFault(start, `Elements are nested more than ${depth} deep; ${raise('max_depth')}`, 'too-long');
    if (attributes.length) {
      this.bind(attributes, b, start);
      this.refuseTwins(attributes, start);
    }
    this.open[this.depth++] = name;
    if (name.scope !== this.scope) {
      name.term = this.names.term(this.namespaceOf(name, start), name.local, start);
      name.scope = this.scope;
    }
    return name.term;
  }

  private bind(attributes: readonly Attribute[], b: Buffer, start: number): void {
    for (const attribute of attributes) {
      const { text, prefix, local } = attribute.name;
      if (text !== 'xmlns' && prefix !== 'xmlns') continue;
      const binding = { depth: this.depth, prefix: prefix && local, namespace: attributeValue(b, attribute).trim() };
      const fault = bindingFault(binding.prefix, binding.namespace);
      if (fault) throw new XmlFault(start, fault);
      if (this.bindings.add(binding) > this.limits.names)
        throw new XmlFault(start, `Too many namespaces are declared at once; ${raise('max_names')}`, 'too-long');
      this.scope++;
    }
  }

  private refuseTwins(attributes: readonly Attribute[], start: number): void {
    let seen: Set<string> | undefined;
    for (const { name } of attributes) {
      if (!name.prefix || name.prefix === 'xmlns') continue;
      const full = `${name.local} ${this.namespaceOf(name, start)}`;
      if (seen?.has(full)) throw new XmlFault(start, `The attribute ${name.shown} comes twice, under two prefixes`);
      seen = (seen ?? new Set<string>()).add(full);
    }
  }

  leave(): void {
    const { bindings } = this;
    for (this.depth--; bindings.depth === this.depth; this.scope++) bindings.drop();
  }
}
