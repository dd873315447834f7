import { type Expression, ExpressionError } from '../expression/tree.ts';

/** Splits `Branch {branch} is not known` at its braces. `{value}` is the marked field as found, and `{{` is a brace. */
export function compileMessage<T>(
  text: string,
  compile: (source: string) => Expression<T>,
): (string | { readonly value: true } | Expression<T>)[] {
  return [...text.matchAll(/\{\{|\}\}|\{([^{}]*)\}|[^{}]+|[{}]/g)].map((match) => {
    const [part, source] = match;
    if (part === '{' || part === '}')
      throw new ExpressionError(`this brace has no partner; write ${part}${part} for a plain one`, match.index);
    if (source === undefined) return part === '{{' || part === '}}' ? part.charAt(0) : part;
    try {
      return source.trim() === 'value' ? { value: true } : compile(source);
    } catch (error) {
      throw error instanceof ExpressionError ? new ExpressionError(error.message, match.index + 1 + error.at) : error;
    }
  });
}
