// What has changed in a layout as a whole.
import { nestingOf } from '../../contract/interface/nesting.ts';
import { asSettings, limitsOf } from '../../contract/layout/limits.ts';
import type { Layout } from '../../contract/model.ts';
import {
  BREAKS,
  bothWays,
  breaksIf,
  type Effect,
  type Effects,
  json,
  type Remark,
  SAFE,
  UNKNOWN,
  unknownIf,
} from './change.ts';
import { spellings } from './field.ts';
import { holdersOf, refusedOrder } from './structure.ts';
import { goesFrom, meaningOf } from './wording.ts';

export interface KeyRemark extends Remark {
  /** As a contract spells it. */
  readonly key: string;
}

type Judge = (old: unknown, fresh: unknown) => Effects;

const eachWay =
  (refuses: (written: unknown, read: unknown) => Effect): Judge =>
  (old, fresh) =>
    bothWays(old, fresh, refuses);
const strictAt = (strict: unknown): Judge => eachWay((_, read) => breaksIf(read === strict));
const mayBeLower = eachWay((written, read) => unknownIf(Number(read) < Number(written)));
const unknown: Judge = () => UNKNOWN;

/** Any other setting changes how every file is taken apart. */
const judges: Readonly<Record<string, Judge>> = {
  encoding: eachWay((written, read) =>
    written === 'ascii' && /^(utf-?8|latin|iso-?8859|(windows-?|cp)125)/.test(String(read)) ? 'safe' : 'breaks',
  ),
  line_end: (old, fresh) => (old === 'none' || fresh === 'none' ? UNKNOWN : SAFE),
  extra: strictAt('reject'),
  bare_quotes: strictAt('reject'),
  short_records: strictAt('reject'),
  blank_lines: strictAt('reject'),
  unknown_columns: strictAt('reject'),
  unknown_elements: strictAt('reject'),
  ordered: strictAt(true),
  empty: strictAt('reject'),
  ...Object.fromEntries(Object.keys(asSettings(limitsOf({}))).map((key) => [key, mayBeLower])),
  max_findings: () => SAFE,
  widths: unknown,
  sheet: unknown,
  date_order: (old, fresh) => (old && fresh ? BREAKS : UNKNOWN),
  decimal_mark: (old, fresh) => (old && fresh ? BREAKS : UNKNOWN),
  record_length: unknown,
};

function settingsOf({ encoding, framing, dateOrder, decimalMark, allowsEmpty, limits }: Layout): Map<string, unknown> {
  const names: Readonly<Record<string, string>> = {
    unknown: framing.format === 'xml' ? 'unknown_elements' : 'unknown_columns',
    prefix: 'length_prefix',
  };
  const empty = allowsEmpty ? 'allow' : 'reject';
  const all = { encoding, ...framing, dateOrder, decimalMark, empty, ...asSettings(limits) };
  const spelt = (key: string): string => names[key] ?? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const plain = Object.entries(all).filter(([key]) => key !== 'xsd' && key !== 'namespaces');
  return new Map(plain.map(([key, value]) => [spelt(key), value]));
}

function xmlRemarks({ framing: old }: Layout, { framing: fresh }: Layout): KeyRemark[] {
  if (old.format !== 'xml' || fresh.format !== 'xml') return [];
  const remarks = Object.keys({ ...old.namespaces, ...fresh.namespaces }).flatMap((prefix) => {
    const remark = spellings(
      prefix ? `the namespace ${prefix}` : 'it',
      old.namespaces[prefix],
      fresh.namespaces[prefix],
    );
    return remark ? { key: prefix ? 'namespaces' : 'namespace', ...remark } : [];
  });
  if (old.xsd?.text === fresh.xsd?.text) return remarks;
  const effects = bothWays(old, fresh, (_, read) => unknownIf(read.xsd !== undefined));
  return [...remarks, { key: 'xsd', message: 'the schema that files must also obey changes', ...effects }];
}

function nameRemarks({ fileName: old }: Layout, { fileName: fresh }: Layout): KeyRemark[] {
  if (old?.text === fresh?.text) {
    const effects = bothWays(old, fresh, (_, read) => breaksIf(!read?.ignoreCase));
    return old?.ignoreCase === fresh?.ignoreCase
      ? []
      : [{ key: 'name_case', message: 'whether letter case counts changes', ...effects }];
  }
  const ends = (text = ''): string[] => [/^[^{*]*/.exec(text)![0], [.../[^}*]*$/.exec(text)![0]].reverse().join('')];
  const clash = (a: string, b: string): boolean => !a.startsWith(b) && !b.startsWith(a);
  const apart = ends(old?.text.toLowerCase()).some((end, at) => clash(end, ends(fresh?.text.toLowerCase())[at]!));
  const effects = bothWays(old, fresh, (written, read) => (!read ? 'safe' : !written || apart ? 'breaks' : 'unknown'));
  return [{ key: 'name', message: goesFrom("the files' name", old?.text, fresh?.text), ...effects }];
}

function structureRemarks(old: Layout, fresh: Layout): KeyRemark[] {
  const [lost, gained] = [refusedOrder(old, fresh), refusedOrder(fresh, old)];
  const effect = (run: typeof lost): Effect => (run === 'unknown' ? run : breaksIf(run !== null));
  const example = (run: typeof lost, fate: string): string[] =>
    Array.isArray(run) ? [`a file of ${run.length > 0 ? `\`${run.join(' ')}\`` : 'no records'} is ${fate}`] : [];
  if (lost || gained) {
    const message = [...example(lost, 'now refused'), ...example(gained, 'now allowed')].join(', and ') || 'it changes';
    return [{ key: 'structure', message, senders: effect(lost), readers: effect(gained) }];
  }
  const nesting = (layout: Layout): string[] =>
    nestingOf(layout).flatMap(({ ancestors }, at) =>
      holdersOf(layout, at).length === 0
        ? meaningOf(
            layout,
            [at, ...ancestors].map((record) => ({ record })),
          )
        : [],
    );
  const regrouped = json(nesting(old).sort()) !== json(nesting(fresh).sort());
  return regrouped ? [{ key: 'structure', message: 'the same records are grouped in another way', ...UNKNOWN }] : [];
}

export function framingRemarks(old: Layout, fresh: Layout): KeyRemark[] {
  const [before, after] = [settingsOf(old), settingsOf(fresh)];
  const settings = [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [was, is] = [before.get(key), after.get(key)];
    return json(was) === json(is)
      ? []
      : { key, message: goesFrom('it', was, is), ...(judges[key]?.(was, is) ?? BREAKS) };
  });
  const format = settings.filter(({ key }) => key === 'format' || key === 'header');
  if (format.length > 0) return format.slice(0, 1);
  return [...settings, ...xmlRemarks(old, fresh), ...nameRemarks(old, fresh), ...structureRemarks(old, fresh)];
}
