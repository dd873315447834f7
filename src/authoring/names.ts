import type { XmlPath } from '../contract/model.ts';
import { parseExpression } from '../expression/parse.ts';
import { ExpressionError } from '../expression/tree.ts';

const MAX_LENGTH = 58;

export function plainName(label: string): string {
  const name = label
    .normalize('NFD')
    .replace(/\p{M}|['’]/gu, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^_|_$/g, '');
  return (/^[a-z]/.test(name) ? name : name ? `n_${name}` : 'field').slice(0, MAX_LENGTH);
}

/** Whether digits under this name are a code, whose leading zeros matter and which nobody adds up. */
export const namesCode = (name: string): boolean =>
  /(^|_)(id|code|no|nr|num|number|ref|reference|account|acct|branch|zip|postcode|phone|mobile|sku|ean|bsb|key|type)$/.test(
    name,
  ) && !/(^|_)(count|total|sequence|seq|line)(_|$)/.test(name);

/** Hands out names that differ from one another. */
export class Names {
  private readonly taken: Set<string>;

  constructor(reserved: readonly string[] = []) {
    this.taken = new Set(reserved);
  }

  claim(label: string): string {
    const base = plainName(label);
    let name = base;
    for (let nth = 2; this.taken.has(name); nth++) name = `${base}_${nth}`;
    this.taken.add(name);
    return name;
  }
}

/** A name as an expression, in quotes if it would be read as a keyword. */
export function nameInExpression(name: string): string {
  try {
    return name !== 'rest' && parseExpression(name).node === 'name' ? name : `"${name}"`;
  } catch (error) {
    if (error instanceof ExpressionError) return `"${name}"`;
    throw error;
  }
}

/** As a contract writes it. */
export const pathText = ({ steps, attribute, readsName }: XmlPath): string =>
  [...steps, ...(attribute ? [`@${attribute}`] : []), ...(readsName ? ['name()'] : [])].join('/') || '.';
