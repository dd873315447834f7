import { parseExpression } from '../../expression/parse.ts';
import { ExpressionError } from '../../expression/tree.ts';

const MAX_LENGTH = 58;

function plainName(cobol: string): string {
  const name = cobol
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '_')
    .replace(/^_|_$/g, '');
  return (/^[a-z]/.test(name) ? name : `n_${name}`).slice(0, MAX_LENGTH);
}

/** Hands out names that differ from one another. */
export class Names {
  private readonly taken: Set<string>;

  constructor(reserved: readonly string[] = []) {
    this.taken = new Set(reserved);
  }

  claim(cobol: string): string {
    const base = plainName(cobol);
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
