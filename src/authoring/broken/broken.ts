// One file for each rule of a contract, which breaks that rule and no other.
import { readStream } from '../../codec/read.ts';
import type { FileKind, Rule } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { interfaceRuleText } from '../sample/demands.ts';
import { bytesOf, type Order, type Sampler } from '../sample/sampler.ts';
import type { Break, Made } from './break.ts';
import { fieldBreaks } from './fields.ts';
import { ruleBreaks } from './rules.ts';
import { shapeBreaks } from './shape.ts';
import { Specimen, type Specimens } from './specimen.ts';

export interface Expected extends Pick<Finding, 'code' | 'severity' | 'line' | 'record' | 'field'> {
  /** Null for a rule of the interface, which only a load judges. */
  readonly message: string | null;
}

export type Broken = { readonly label: string; readonly rule: string } & (
  | (Made & { readonly foundBy: 'check' | 'load'; readonly finding: Expected })
  | { readonly why: string }
);

const RECORDS = 8;
const MOST_SPECIMENS = 8;
const LOAD_CODES = { in: 'not-found', unique: 'repeated', check: 'check' } as const;

async function findingsOf(layout: Layout, { name, bytes }: Made): Promise<Finding[]> {
  const reading = readStream(layout, name, [bytes]);
  for await (const _ of reading);
  return reading.report.findings;
}

function specimensOf(sampler: Sampler, order: Order): Specimens {
  const placing = { ...sampler.layout, placesEveryField: true };
  const made: Specimen[] = [];
  const sources = new Map<number | undefined, Iterator<Parameters<typeof bytesOf>[1]>>();
  return async function* (wanted) {
    const suits = ({ spots }: Specimen): boolean => wanted === undefined || spots.some(({ record }) => record.index === wanted);
    const known = made.filter(suits).slice(0, MOST_SPECIMENS);
    yield* known;
    if (!sources.has(wanted)) sources.set(wanted, sampler.drafts({ ...order, wanted }));
    for (let count = known.length; count < MOST_SPECIMENS; count++) {
      const { value: draft, done } = sources.get(wanted)!.next();
      if (done) return;
      const { bytes, report } = await bytesOf(sampler.layout, draft);
      if (report.findings.length > 0) continue;
      made.push(await Specimen.of(placing, { name: draft.name, bytes }));
      yield made.at(-1)!;
    }
  };
}

async function tried(layout: Layout, { label, rule, owns, candidates }: Break): Promise<Broken> {
  let company: Finding | undefined;
  for await (const made of candidates()) {
    const findings = await findingsOf(layout, made);
    const [own] = findings.filter(owns);
    if (own && findings.length === 1) {
      const { code, severity, line, record, field, message } = own;
      return { label, rule, ...made, foundBy: 'check', finding: { code, severity, line, record, field, message } };
    }
    company ??= findings.find((finding) => finding !== own);
  }
  return { label, rule, why: company ? `it brings another finding: ${company.message}` : 'no file that breaks it was found' };
}

function loadCode({ test, use, verdict }: Rule): FindingCode {
  return use ? 'substituted' : verdict === 'ignore' ? 'ignored' : verdict === 'hold' ? 'held' : LOAD_CODES[test.of];
}

async function triedOnLoad(sampler: Sampler, order: Order, rule: Rule): Promise<Broken> {
  const { layout, demands } = sampler;
  const demand = [...demands.conditions, ...demands.keys].find(({ source }) => source === rule);
  const record = layout.records[demand?.record ?? -1]?.name ?? null;
  const field = rule.subject?.name ?? null;
  const code = loadCode(rule);
  const named = { label: ['load', record, field, code].filter(Boolean).join('-'), rule: demand?.text ?? interfaceRuleText(rule) };
  for (const draft of demand ? sampler.drafts({ ...order, fault: rule, wanted: demand.record }) : []) {
    const { bytes, report } = await bytesOf(layout, draft);
    if (report.findings.length > 0) continue;
    const severity = rule.verdict === 'reject' || rule.verdict === 'hold' ? 'error' : 'warning';
    return { ...named, name: draft.name, bytes, foundBy: 'load', finding: { code, severity, line: null, record, field, message: null } };
  }
  return { ...named, why: rule.each ? 'it turns on what the store holds' : 'it is judged on the whole delivery as it loads' };
}

export async function* brokenSamples(sampler: Sampler, asked: Order, kind?: FileKind): AsyncGenerator<Broken> {
  const { layout } = sampler;
  const order = { ...asked, records: RECORDS };
  const specimens = specimensOf(sampler, order);
  const breaks = [
    ...shapeBreaks(layout, specimens),
    ...layout.records.flatMap((record) => fieldBreaks(layout, record, specimens)),
    ...ruleBreaks(sampler, order),
  ];
  for (const one of breaks) yield await tried(layout, one);
  for (const rule of kind ? [...kind.rules, ...kind.steps.flatMap(({ rules }) => rules)] : []) yield await triedOnLoad(sampler, order, rule);
}
