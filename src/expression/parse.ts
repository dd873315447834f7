// Our own parser, because loading a general SQL one takes longer than checking a small file does.
import { type Token, tokenize } from './tokens.ts';
import { ExpressionError } from './tree.ts';

export type Syntax = { readonly at: number } & (
  | { readonly node: 'number' | 'text'; readonly text: string }
  | { readonly node: 'constant'; readonly value: boolean | null }
  | { readonly node: 'name'; readonly path: readonly string[] }
  | { readonly node: 'call'; readonly name: string; readonly args: readonly Syntax[] }
  | AggregateSyntax
);

export interface AggregateSyntax {
  readonly node: 'aggregate';
  readonly at: number;
  readonly name: 'count' | 'sum' | 'min' | 'max';
  /** Whether it was written as `running_sum` or the like, and so takes only the records so far. */
  readonly running: boolean;
  /** Absent for `count(*)`. */
  readonly argument?: Syntax;
  readonly filter?: Syntax;
}

const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const RESERVED = new Set(['and', 'or', 'not', 'is', 'in', 'between', 'like', 'when', 'then', 'else', 'as']);
const COMPARISONS = ['=', '<>', '!=', '<', '<=', '>', '>=', '~', 'like'];
const AGGREGATES = ['count', 'sum', 'min', 'max'] as const;
const MAX_TOKENS = 2000;
const MAX_COPIED = 20_000;

const call = (name: string, at: number, ...args: Syntax[]): Syntax => ({ node: 'call', name, args, at });

class Parser {
  private readonly tokens: Token[];
  private next = 0;
  /** The words that the tree holds beyond those written, since `between` and `case x` repeat their subject. */
  private copied = 0;

  constructor(source: string) {
    this.tokens = tokenize(source);
    if (this.tokens.length > MAX_TOKENS)
      throw new ExpressionError(`an expression is limited to ${MAX_TOKENS} words`, 0);
  }

  whole(): Syntax {
    const syntax = this.or();
    if (this.token.kind !== 'end') this.fail('an operator or the end');
    return syntax;
  }

  private get token(): Token {
    return this.tokens[this.next]!;
  }

  private fail(expected: string): never {
    const { kind, text, at } = this.token;
    throw new ExpressionError(`expected ${expected}, found ${kind === 'end' ? 'the end' : `\`${text}\``}`, at);
  }

  private take(...choices: string[]): string | undefined {
    const text = this.token.text.toLowerCase();
    if ((this.token.kind !== 'word' && this.token.kind !== 'symbol') || !choices.includes(text)) return undefined;
    this.next++;
    return text;
  }

  private expect(...words: string[]): void {
    for (const word of words) if (!this.take(word)) this.fail(`\`${word}\``);
  }

  /** Parses a subject, and gives a function for further copies of it. Nested copies multiply, so they are counted. */
  private subject(parse: () => Syntax): [Syntax, (at: number) => Syntax] {
    const before = this.next + this.copied;
    const syntax = parse();
    const words = this.next + this.copied - before;
    const copy = (at: number): Syntax => {
      this.copied += words;
      if (this.copied <= MAX_COPIED) return syntax;
      throw new ExpressionError(
        '`between` and `case … when` repeat what they test, and this nests them too deeply',
        at,
      );
    };
    return [syntax, copy];
  }

  private chain(operators: string[], operand: () => Syntax): Syntax {
    let left = operand();
    for (;;) {
      const { at } = this.token;
      const operator = this.take(...operators);
      if (!operator) return left;
      left = call(operator, at, left, operand());
    }
  }

  private or(): Syntax {
    return this.chain(['or'], () => this.chain(['and'], () => this.not()));
  }

  private not(): Syntax {
    const { at } = this.token;
    return this.take('not') ? call('not', at, this.not()) : this.is();
  }

  private is(): Syntax {
    const left = this.comparison();
    const { at } = this.token;
    if (!this.take('is')) return left;
    const negated = this.take('not');
    let test = call('is null', at, left);
    if (!this.take('null')) {
      this.expect('distinct', 'from');
      test = call('is distinct from', at, left, this.comparison());
    }
    return negated ? call('not', at, test) : test;
  }

  private comparison(): Syntax {
    const [left, copy] = this.subject(() => this.concatenation());
    const { at } = this.token;
    const negated = this.take('not');
    const operator = negated ? this.take('in', 'between', 'like') : this.take('in', 'between', ...COMPARISONS);
    if (!operator) return negated ? this.fail('`in`, `between` or `like`') : left;
    let test: Syntax;
    if (operator === 'in') {
      this.expect('(');
      test = call('in', at, left, ...this.list());
    } else if (operator === 'between') {
      const low = this.concatenation();
      this.expect('and');
      test = call('and', at, call('>=', at, left, low), call('<=', at, copy(at), this.concatenation()));
    } else {
      test = call(operator === '!=' ? '<>' : operator, at, left, this.concatenation());
    }
    return negated ? call('not', at, test) : test;
  }

  private concatenation(): Syntax {
    return this.chain(['||'], () => this.chain(['+', '-'], () => this.chain(['*', '/', '%'], () => this.signed())));
  }

  private signed(): Syntax {
    const { at } = this.token;
    if (this.take('-')) return call('negate', at, this.signed());
    let syntax = this.primary();
    while (this.take('::')) syntax = this.castOf(syntax);
    return syntax;
  }

  private castOf(operand: Syntax): Syntax {
    const { at } = this.token;
    const type = this.take('text', 'integer', 'date', 'time') ?? this.fail('`text`, `integer`, `date` or `time`');
    return call(`cast to ${type}`, at, operand);
  }

  private list(): Syntax[] {
    const items = [this.or()];
    while (this.take(',')) items.push(this.or());
    this.expect(')');
    return items;
  }

  private primary(): Syntax {
    if (this.take('(')) {
      const inner = this.or();
      this.expect(')');
      return inner;
    }
    const { kind, text, at } = this.token;
    const word = kind === 'word' ? text.toLowerCase() : '';
    if (kind === 'symbol' || kind === 'end' || RESERVED.has(word)) this.fail('a value');
    this.next++;
    if (kind === 'number' || kind === 'text') return { node: kind, text, at };
    if (CONSTANTS.has(word)) return { node: 'constant', value: CONSTANTS.get(word) ?? null, at };
    if (word === 'case') return this.case(at);
    if (['date', 'time', 'timestamp'].includes(word) && this.token.kind === 'text') {
      return call(`${word} literal`, at, this.primary());
    }
    if (word && this.take('(')) return this.function(word, at);
    const path = [text];
    while (this.take('.')) {
      if (this.token.kind !== 'word' && this.token.kind !== 'quoted') this.fail('a name');
      path.push(this.tokens[this.next++]!.text);
    }
    return { node: 'name', path, at };
  }

  private function(name: string, at: number): Syntax {
    if (name === 'cast') {
      const operand = this.or();
      this.expect('as');
      const cast = this.castOf(operand);
      this.expect(')');
      return cast;
    }
    const aggregate = AGGREGATES.find((each) => name === each || name === `running_${each}`);
    if (aggregate) return this.aggregate(aggregate, aggregate !== name, at);
    return this.take(')') ? { node: 'name', path: [`${name}()`], at } : call(name, at, ...this.list());
  }

  private aggregate(name: AggregateSyntax['name'], running: boolean, at: number): Syntax {
    const argument = name === 'count' && this.take('*') ? undefined : this.or();
    this.expect(')');
    if (!this.take('filter')) return { node: 'aggregate', name, running, argument, at };
    this.expect('(', 'where');
    const filter = this.or();
    this.expect(')');
    return { node: 'aggregate', name, running, argument, filter, at };
  }

  /** Gives `case(test, result, …, otherwise)`. */
  private case(at: number): Syntax {
    const [, copy] = this.token.text.toLowerCase() === 'when' ? [] : this.subject(() => this.or());
    const args: Syntax[] = [];
    this.expect('when');
    do {
      const test = this.or();
      this.expect('then');
      args.push(copy ? call('=', test.at, copy(test.at), test) : test, this.or());
    } while (this.take('when'));
    args.push(this.take('else') ? this.or() : { node: 'constant', value: null, at });
    this.expect('end');
    return call('case', at, ...args);
  }
}

export function parseExpression(source: string): Syntax {
  return new Parser(source).whole();
}
