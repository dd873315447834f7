// What people write: contracts, expressions and copybooks. Each compiles, or is refused with a place inside it.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sketchCopybook } from '../../../src/authoring/copybook/infer.ts';
import { layoutText } from '../../../src/authoring/sketch.ts';
import { parseExpression } from '../../../src/expression/parse.ts';
import { ExpressionError } from '../../../src/expression/tree.ts';
import { Contracts } from '../../../src/workspace/contracts.ts';
import { shelfOf } from '../../../src/workspace/declared.ts';
import { readSettings } from '../../../src/workspace/settings.ts';
import { layoutOf, read } from '../../support/codec.ts';
import { mutated } from '../../support/mutated-yaml.ts';
import { withoutLines } from '../../support/shipped.ts';
import { write } from '../../support/writing.ts';
import { agree } from '../agree.ts';
import { type Target, unlessRefused } from '../case.ts';
import { mutate } from '../mutate.ts';
import { sampleOf } from './samples.ts';

const textOf = (path) => readFileSync(path, 'utf8').replace(/^ *#.*\n/gm, '');
const CONTRACTS = readdirSync('examples', { recursive: true })
  .filter((path) => path.endsWith('.yaml'))
  .sort();
const YAML_WORDS = ['&a ', '*a', '<<: ', '!!binary ', '? ', '[', '{', ': ', '- ', '|\n', '---\n', '${A}', '.inf', '~'];
const mistaken = (dice, yaml) => (dice.oneIn(3) ? mutate(dice, yaml, YAML_WORDS) : Buffer.from(mutated(dice, yaml)));

/** A layout that compiles must also read its sample, and write what it read, without a crash. */
export const layouts: Target = async (dice) => {
  const { path, name, content } = await sampleOf(dice);
  async function check(bytes) {
    const layout = await unlessRefused(() => layoutOf(bytes.toString()));
    if (!layout) return false;
    const { rows, report } = await read(layout, content, { name, parents: true });
    if (report.errors === 0) await unlessRefused(() => write(layout, withoutLines(rows), { name }));
    return true;
  }
  return { about: `${path}, over ${name}`, bytes: mistaken(dice, textOf(path)), check };
};

/** Interfaces, actions, reports and waybill.yaml, each in a copy of its example. */
export const contracts: Target = (dice, scratch) => {
  const chosen = dice.pick(CONTRACTS.filter((path) => !path.includes('layouts')));
  const [path, workspace] = [join(scratch, chosen), join(scratch, chosen.split('/')[0])];
  if (!existsSync(path)) cpSync('examples', scratch, { recursive: true });
  const compile = () =>
    path.endsWith('waybill.yaml')
      ? readSettings(path)
      : (shelfOf(path)?.at(path) ?? new Contracts(workspace).compile(path));
  async function check(bytes) {
    writeFileSync(path, bytes);
    return Boolean(await unlessRefused(() => [compile()]));
  }
  return { about: `examples/${chosen}`, bytes: mistaken(dice, textOf(join('examples', chosen))), check };
};

const EXPRESSIONS = CONTRACTS.flatMap(
  (path) => textOf(join('examples', path)).match(/(?<=\b(check|equals|value|when|where): )[^{}\n|>][^{}\n]*/g) ?? [],
);
const SQL_WORDS = "( ) not and or in between like case when then else end null is :: cast filter where ' -- || *".split(
  ' ',
);

function treeOf(source) {
  try {
    return JSON.stringify(parseExpression(source), (key, value) => (key === 'at' ? undefined : value));
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    agree('a mistake lies outside its expression', error.at >= 0 && error.at <= source.length, true);
    return /limited to|too deep/.test(error.message) ? null : undefined;
  }
}

export const expressions: Target = (dice) => ({
  about: 'an expression',
  bytes: mutate(dice, dice.pick(EXPRESSIONS), [...SQL_WORDS.map((word) => ` ${word} `), dice.pick(EXPRESSIONS)]),
  async check(bytes) {
    const [bare, bracketed] = [treeOf(bytes.toString()), treeOf(`(${bytes}\n)`)];
    if (bare && bracketed !== null) agree('brackets change its meaning', bracketed, bare);
    return Boolean(bare);
  },
});

const COPYBOOK = readFileSync('test/fuzz/orders.cpy');
const COBOL_WORDS = [
  ...['COMP-3', 'COMP', 'COMP-5', 'SYNC', 'SIGN LEADING SEPARATE', 'OCCURS 3', 'OCCURS 0', 'REDEFINES KIND', 'FILLER'],
  ...[
    'PIC X(0)',
    'PIC S9(38)V9',
    'PIC ZZ9.99-',
    'BLANK WHEN ZERO',
    'JUSTIFIED',
    "VALUE 'A'",
    'VALUE ZEROS',
    '01',
    '88',
    '66',
  ],
].map((word) => ` ${word} `);

/** A copybook is refused in its own terms, or else its layout compiles and reads. */
export const copybooks: Target = (dice) => {
  const options = { encoding: dice.pick(['ascii', 'cp037']), framing: dice.pick([undefined, 'fixed', 'rdw']) };
  async function check(bytes) {
    const yaml = await unlessRefused(() => layoutText(sketchCopybook('orders.cpy', bytes.toString(), options)));
    const layout = yaml && (await unlessRefused(() => layoutOf(yaml)));
    if (layout) await read(layout, bytes);
    return Boolean(layout);
  }
  return { about: JSON.stringify(options), bytes: mutate(dice, COPYBOOK, COBOL_WORDS), check };
};
