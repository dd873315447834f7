import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure } from '../finding/failure.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

const reference = /\$\{([^}]*)\}/g;
const beforePassword = /^[a-z]+:\/\/[^/@]*:$/;

function lookUp(inside: string, environment: Environment, directory: string): string {
  if (inside.startsWith('file:'))
    return readFileSync(resolve(directory, inside.slice(5)), 'utf8').replace(/\r?\n$/, '');
  const [, name, fallback] = /^([A-Za-z_]\w*)(?::-(.*))?$/.exec(inside) ?? [];
  if (name === undefined) throw new Failure('usage', 'a reference is ${NAME}, ${NAME:-default} or ${file:PATH}');
  const value = environment[name] || fallback;
  if (value === undefined) throw new Failure('usage', `the environment variable ${name} is not set`);
  return value;
}

/**
 * Fills in `${NAME}`, `${NAME:-default}` and `${file:PATH}`. The result may hold secrets, so it is never shown.
 * A URL's password is escaped, since generated ones often hold `@`, `/` or `#`.
 */
export function withSecrets(text: string, environment: Environment, directory: string): string {
  return text.replace(reference, (whole, inside: string, at: number) => {
    const value = lookUp(inside, environment, directory);
    const isPassword = beforePassword.test(text.slice(0, at).replace(reference, '')) && text[at + whole.length] === '@';
    return isPassword ? encodeURIComponent(value) : value;
  });
}
