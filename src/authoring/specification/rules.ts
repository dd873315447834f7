import type { Layout, Rule } from '../../contract/model.ts';
import { messageWords, said } from './expressions.ts';
import { type Block, code, inlines, table } from './page.ts';

const outcome = ({ severity }: Rule): string => (severity === 'error' ? 'Error' : 'Warning');

function ownedRules(layout: Layout): [owner: number, rule: Rule][] {
  const owners = [...layout.records, { index: -1, rules: layout.rules }];
  return owners.flatMap(({ index, rules }) => rules.map((rule): [number, Rule] => [index, rule]));
}

export function ruleTable(layout: Layout): Block[] {
  const rows = ownedRules(layout)
    .filter(([, { code: finding }]) => finding === 'check')
    .map(([owner, rule]) => {
      const record = layout.records[owner];
      const { messages } = record?.fields.find(({ name }) => name === rule.field) ?? {};
      const message = rule.message ?? messages?.check ?? messages?.any;
      return [
        record ? code(record.name) : 'The file',
        inlines(said(layout, owner, rule.expression), '.'),
        outcome(rule),
        message ? messageWords(message) : '',
      ];
    });
  return table(['In', 'It must hold that', 'If not', 'Message'], rows);
}

export function totalTable(layout: Layout): Block[] {
  const rows = ownedRules(layout)
    .filter(([, rule]) => rule.code === 'total')
    .map(([owner, rule]) => [
      code(`${layout.records[owner]!.name}.${rule.field}`),
      said(layout, owner, rule.expression),
      outcome(rule),
    ]);
  return table(['Field', 'Must equal', 'If not'], rows);
}
