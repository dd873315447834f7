import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import type { XmlPath } from '../model.ts';
import type { Context } from './draft.ts';
import type { LayoutSource } from './schema.ts';

const NAME = /^(?:(\w+):)?[\p{L}_][\p{L}\d_.-]*$/u;

export function styledName(name: string, style: LayoutSource['name_style']): string {
  if (style === undefined) return name;
  if (style === 'upper') return name.toUpperCase();
  return name.replace(style === 'pascal' ? /(?:^|_)(\w)/g : /_(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** Reads paths such as `Acct/Id/IBAN`, `Amt/@Ccy`, `.`, `*`, `unmapped()` and `name()`. */
export function xmlPaths(texts: readonly string[], path: Path, { document, source }: Context): XmlPath[] {
  const prefixes = [...Object.keys(source.namespaces ?? {}), 'xml'];
  return texts.map((text) => {
    const steps = text
      .replace(/^\//, '')
      .split('/')
      .filter((step) => step !== '.');
    const readsName = steps.at(-1) === 'name()';
    const attribute = steps.at(-1)?.startsWith('@') ? steps.at(-1)!.slice(1) : undefined;
    if (readsName || attribute !== undefined) steps.pop();
    for (const name of [
      ...steps.filter((step) => step !== '*' && step !== 'unmapped()'),
      ...(attribute === undefined ? [] : [attribute]),
    ]) {
      const [whole, prefix] = NAME.exec(name) ?? [];
      if (!whole) document.report(path, `\`${text}\` is not a path such as Acct/Id, Amt/@Ccy, *, . or name()`);
      else if (prefix && !prefixes.includes(prefix)) {
        document.report(path, `the prefix \`${prefix}\` is not in \`namespaces\`${suggestion(prefix, prefixes)}`);
      }
    }
    return { steps, attribute, readsName };
  });
}
