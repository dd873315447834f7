import { ExpressionError } from './tree.ts';

export interface Token {
  readonly kind: 'word' | 'quoted' | 'number' | 'text' | 'symbol' | 'end';
  readonly text: string;
  readonly at: number;
}

const TOKEN =
  /\s*(?:(?<word>[\p{L}_][\p{L}\d_]*)|"(?<quoted>(?:[^"]|"")+)"|(?<number>\d+(?:\.\d+)?)|'(?<text>(?:[^']|'')*)'|(?<symbol><>|!=|<=|>=|\|\||::|==|&&|[-+*/%=<>(),.~])|(?<end>$))/uy;

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let from = 0; tokens.at(-1)?.kind !== 'end'; from = TOKEN.lastIndex) {
    TOKEN.lastIndex = from;
    const at = source.length - source.slice(from).trimStart().length;
    const found = Object.entries(TOKEN.exec(source)?.groups ?? {}).find(([, text]) => text !== undefined);
    if (!found) {
      const character = source.charAt(at);
      throw new ExpressionError(
        /['"]/.test(character) ? 'this quote is never closed' : `unexpected \`${character}\``,
        at,
      );
    }
    const [kind, text] = found as [Token['kind'], string];
    if (text === '==' && kind === 'symbol') throw new ExpressionError('write `=` to compare', at);
    if (text === '&&' && kind === 'symbol') throw new ExpressionError('write `and`', at);
    const unquoted =
      kind === 'text' ? text.replaceAll("''", "'") : kind === 'quoted' ? text.replaceAll('""', '"') : text;
    tokens.push({ kind, text: unquoted, at });
  }
  return tokens;
}
