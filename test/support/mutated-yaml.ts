// One plausible mistake in a contract.
const VALUES = [
  '0',
  '-1',
  '99999999999',
  'null',
  'true',
  '[]',
  '{}',
  "''",
  'rest',
  'constructor',
  'count(*)',
  'row_number()',
  '.',
];
const KEYS = [
  'rest: true',
  'optional: true',
  'start: 2',
  'width: 1',
  'usage: packed',
  'type: flag',
  'repeat: rest',
  'when: false',
  'value: 1',
  'is: X',
  'sensitive: true',
];

export function mutated(dice, yaml) {
  const lines = yaml.split('\n');
  const at = dice.below(lines.length);
  const replaceOne = (pattern, text) => {
    const match = dice.pick([...yaml.matchAll(pattern)]);
    return match ? yaml.slice(0, match.index) + text + yaml.slice(match.index + match[0].length) : yaml;
  };
  return dice.pick([
    () => lines.toSpliced(at, 1).join('\n'),
    () => lines.toSpliced(at, 0, dice.pick(lines)).join('\n'),
    () => replaceOne(/\w+/g, dice.pick(yaml.match(/\w+/g))),
    () => replaceOne(/(?<=: )[\w.]+/g, dice.pick([...VALUES, dice.pick(yaml.match(/(?<=: )\w+/g) ?? VALUES)])),
    () => replaceOne(/(?<=- \{ )/g, `${dice.pick(KEYS)}, `),
    () =>
      replaceOne(
        /(?<=- \{ )/g,
        `${dice.pick(['redefines', 'equals', 'default', 'value', 'width'])}: ${dice.pick(yaml.match(/(?<=name: )\w+/g) ?? VALUES)}, `,
      ),
  ])();
}
