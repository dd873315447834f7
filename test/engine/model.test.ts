// Seeded runs of files and repairs, each beside a plain model of its example's rules.
// `MODEL_SEEDS=50 npm test -- model` tries more of them.
import { describe, expect, it } from 'vitest';
import { seeded } from '../../examples/generating.mjs';
import { example } from '../examples/example.ts';
import { stores } from '../support/stores.ts';
import { MeasuresModel } from './models/measures.ts';
import { OrdersModel } from './models/orders.ts';
import { PaymentsModel } from './models/payments.ts';

const STEPS = 25;
const seeds = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 1) }, (_, index) => index + 1);
const models = { 'purchase orders': OrdersModel, payments: PaymentsModel, measures: MeasuresModel };

const suits = {
  replay: ['rejected', 'partial', 'held', 'backed-out'],
  backout: ['accepted', 'partial'],
  resolve: ['held'],
};

/** Mostly a file that the act is meant for, and sometimes any. */
function chooseFile(model, pick, act) {
  const suited = model.files.filter(({ status }) => suits[act].includes(status));
  return pick(suited.length > 0 ? pick([suited, suited, suited, model.files]) : model.files);
}

async function wasRefused(act) {
  try {
    await act;
    return false;
  } catch (error) {
    if (error.kind !== 'refused') throw error;
    return true;
  }
}

async function step(w, model, pick, story) {
  const acts = ['load', 'load', 'load', 'load', 'replay', 'replay', 'backout', 'backout', 'resolve', 'mend'];
  const act = model.files.length === 0 ? 'load' : pick(acts);
  if (act === 'load') {
    const file = model.invent(pick);
    story.push(`load ${model.files.length + 1} ${file.name} ${JSON.stringify(file.rows)}`);
    model.load(file);
    await w.one(file.name, file.text);
  } else if (act === 'mend') {
    story.push(model.mend(pick));
    await w.query(story.at(-1));
  } else {
    const file = chooseFile(model, pick, act);
    const options = act === 'resolve' ? { as: pick(['accepted', 'accepted', 'ignored']) } : {};
    story.push(`${act} ${file.id} ${options.as ?? ''}`);
    const refused = model[act](file, options.as) === 'refused';
    expect(await wasRefused(w.act(act, file.id, options)), story.join('\n')).toBe(refused);
  }
}

/** One query for all the tables, since opening the store is most of a query's cost. */
async function compare(w, model, story) {
  const ledger = {
    from: 'waybill.file',
    columns: 'id, status',
    rows: model.files.map(({ id, status }) => [id, status]),
  };
  const tables = [ledger, ...model.tables()];
  const selects = tables.map(({ from, columns }) => `select concat_ws('|', '${from}', ${columns}) from ${from}`);
  const expected = tables.flatMap(({ from, rows }) => rows.map((row) => [from, ...row].join('|')));
  expect(await w.column(selects.join(' union all ')), story.join('\n')).toEqual(expected.sort());
}

describe.each(stores)('on %s', (kind) => {
  describe.each(Object.entries(models))('a random run of %s', (_, Model) => {
    it.each(seeds)('leaves the tables and statuses of the model, with seed %i', async (seed) => {
      const model = new Model();
      const w = await example(kind, ...model.example);
      const random = seeded(seed * 2 + stores.indexOf(kind));
      const pick = (list) => list[random(0, list.length - 1)];
      const story = [];
      while (story.length < STEPS) {
        await step(w, model, pick, story);
        await compare(w, model, story);
      }
    });
  });
});
