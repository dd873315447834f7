import { ExpressionError } from '../../expression/tree.ts';

export type Term = { readonly optional: boolean; readonly repeats: boolean } & (
  | { readonly term: 'record'; readonly record: number; readonly at: number }
  | { readonly term: 'sequence' | 'choice'; readonly terms: readonly Term[] }
);

export const once = { optional: false, repeats: false };
export const many = { optional: true, repeats: true };

export function combine(term: 'sequence' | 'choice', terms: readonly Term[]): Term {
  return terms.length === 1 ? terms[0]! : { term, terms, ...once };
}

/** Reads `header (batch (debit | credit)* total)+ trailer?`. `typesNamed` gives the one type or the family behind a name. */
export function parseStructure(text: string, typesNamed: (name: string, at: number) => readonly number[]): Term {
  const tokens = [...text.matchAll(/\w+|\S/g)];
  let next = 0;
  const peek = (): string => tokens[next]?.[0] ?? '';
  const fail = (expected: string): never => {
    throw new ExpressionError(
      `expected ${expected}, found ${peek() ? `\`${peek()}\`` : 'the end'}`,
      tokens[next]?.index ?? text.length,
    );
  };

  function single(): Term {
    let term: Term;
    if (peek() === '(') {
      next++;
      term = choice();
      if (peek() !== ')') fail('`)`');
    } else {
      if (!/^\w/.test(peek())) fail('a record type');
      const at = tokens[next]!.index;
      term = combine(
        'choice',
        typesNamed(peek(), at).map((record) => ({ term: 'record', record, at, ...once })),
      );
    }
    next++;
    if (!/^[*+?]$/.test(peek())) return term;
    const mark = tokens[next++]![0];
    return { ...term, optional: term.optional || mark !== '+', repeats: term.repeats || mark !== '?' };
  }

  function sequence(): Term {
    const terms = [single()];
    while (/^[\w(]/.test(peek())) terms.push(single());
    return combine('sequence', terms);
  }

  function choice(): Term {
    const terms = [sequence()];
    while (peek() === '|') {
      next++;
      terms.push(sequence());
    }
    return combine('choice', terms);
  }

  const whole = choice();
  return next < tokens.length ? fail('a record type') : whole;
}
