// One file for each rule of a contract, which breaks that rule and no other.
import { readStream } from '../../codec/read.ts';
import type { FileKind, Rule } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import type { Finding } from '../../finding/finding.ts';
import { interfaceRuleText } from '../sample/demands.ts';
import { bytesOf, type Order, Sampler } from '../sample/sampler.ts';
import type { Break, Made } from './break.ts';
import { fieldBreaks } from './fields.ts';
import { ruleBreaks } from './rules.ts';
import { shapeBreaks } from './shape.ts';
import { Workshop } from './workshop.ts';

export interface Expected extends Pick<Finding, 'code' | 'severity' | 'line' | 'record' | 'field'> {
  /** Null for a rule of the interface, which only a load judges. */
  readonly message: string | null;
}

export type Broken = { readonly label: string; readonly rule: string } & (
  | (Made & { readonly foundBy: 'check' | 'load'; readonly finding: Expected })
  | { readonly why: string }
);

const RECORDS = 8;
const LOAD_CODES = { in: 'not-found', unique: 'repeated', check: 'check' } as const;

async function findingsOf(layout: Layout, { name, bytes }: Made): Promise<Finding[]> {
  const reading = readStream(layout, name, [bytes]);
  for await (const _ of reading);
  return reading.report.findings;
}

async function tried(layout: Layout, { label, rule, owns, candidates }: Break): Promise<Broken> {
  let company: Finding | undefined;
  for await (const made of candidates()) {
    const findings = await findingsOf(layout, made);
    const [own] = findings;
    if (own && findings.every(owns)) {
      const { code, severity, line, record, field, message } = own;
      return { label, rule, ...made, foundBy: 'check', finding: { code, severity, line, record, field, message } };
    }
    company ??= findings.find((finding) => !owns(finding));
  }
  return {
    label,
    rule,
    why: company ? `it brings another finding: ${company.message}` : 'no file that breaks it was found',
  };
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
  const named = {
    label: ['load', record, field, code].filter(Boolean).join('-'),
    rule: demand?.text ?? interfaceRuleText(rule),
  };
  for (const draft of demand ? sampler.drafts({ ...order, fault: rule, wanted: demand.record }) : []) {
    const { bytes, report } = await bytesOf(layout, draft);
    if (report.findings.length > 0) continue;
    const severity = rule.verdict === 'reject' || rule.verdict === 'hold' ? 'error' : 'warning';
    return {
      ...named,
      name: draft.name,
      bytes,
      foundBy: 'load',
      finding: { code, severity, line: null, record, field, message: null },
    };
  }
  return {
    ...named,
    why: rule.each ? 'it turns on what the store holds' : 'it is judged on the whole delivery as it loads',
  };
}

const breaksOf = (workshop: Workshop): Break[] => [
  ...shapeBreaks(workshop),
  ...workshop.layout.records.flatMap((record) => fieldBreaks(workshop, record)),
  ...ruleBreaks(workshop),
];

export async function* brokenSamples(sampler: Sampler, asked: Order, kind?: FileKind): AsyncGenerator<Broken> {
  const { layout } = sampler;
  const order = { ...asked, records: RECORDS };
  const breaks = breaksOf(new Workshop(sampler, order));
  // Reference rows may leave no room for a fault, as one branch leaves none for branches out of order.
  const unbound = sampler.demands.conditions.length ? breaksOf(new Workshop(new Sampler(layout), order)) : [];
  for (const [i, one] of breaks.entries()) {
    const made = await tried(layout, one);
    yield 'why' in made && unbound[i] ? await tried(layout, unbound[i]) : made;
  }
  for (const rule of kind ? [...kind.rules, ...kind.steps.flatMap(({ rules }) => rules)] : [])
    yield await triedOnLoad(sampler, order, rule);
}
