// The flat records that subjects are made of. A column is a layout's field with `draw`, which gives its next value as
// plain text, or '' for none.
import { digits } from '../../examples/generating.mjs';
import { decimal } from '../totals.mjs';

export const pick = (random, choices) => choices[random(0, choices.length - 1)];

const TREES = ['Alder', 'Beech', 'Cedar', 'Elm', 'Hazel', 'Holly', 'Larch', 'Oak', 'Rowan', 'Willow'];
const TRADES = ['Foods', 'Motors', 'Print', 'Dairy', 'Haulage', 'Tools', 'Bakery', 'Joinery'];
const NOTES = ['', '', 'Fragile', 'Leave at gate, rear', 'Sign & return', 'Chilled'];
const WORDS =
  `livraison réglée Straße größer señal żółć παράδοση τιμολόγιο доставка получено счёт 配送 請求書 ありがとうございます
  已经发货 배송완료 تسليم فاتورة משלוח डिलीवरी จัดส่งแล้ว giao-hàng 📦 🚚`.split(/\s+/);

export const company = (random) => `${pick(random, TREES)} ${pick(random, TRADES)}`;

/** Words up to `width` characters, and at least half of that. */
function prose(random, width) {
  const words = [];
  for (let left = random(width / 2, width - 15); left > 0; left -= words.at(-1).length + 1) {
    words.push(pick(random, WORDS) + (random(0, 9) === 0 ? ',' : ''));
  }
  return words.join(' ');
}

const id = { name: 'id', type: 'integer', width: 9, draw: ({ number }) => String(number) };
const amount = {
  name: 'amount',
  type: 'decimal',
  width: 11,
  scale: 2,
  draw: ({ amount }) => decimal(amount(-5e4, 9e5), 2),
};
const date = (name) => ({
  name,
  type: 'date',
  width: 8,
  draw: ({ random }) => `2027-${digits(random(1, 12), 2)}-${digits(random(1, 28), 2)}`,
});
const time = (name) => ({
  name,
  type: 'time',
  width: 6,
  draw: ({ random }) => `${digits(random(0, 23), 2)}:${digits(random(0, 59), 2)}:${digits(random(0, 59), 2)}`,
});
const code = (name) => ({ name, width: 6, draw: ({ random }) => `D${digits(random(1, 17_500), 5)}` });
const party = (name) => ({ name, width: 20, draw: ({ random }) => company(random) });
const flag = (name) => ({ name, type: 'flag', width: 1, draw: ({ random }) => pick(random, 'YN') });
const measure = (name) => ({
  name,
  type: 'decimal',
  width: 9,
  scale: 3,
  draw: ({ random }) => decimal(random(1, 9_999_999), 3),
});
const quantity = (name) => ({
  name,
  type: 'integer',
  width: 4,
  optional: true,
  draw: ({ random }) => (random(0, 9) === 0 ? '' : String(random(1, 500))),
});
const passage = (name, width) => ({ name, width, draw: ({ random }) => prose(random, width) });

const CARRIERS = ['AIR', 'SEA', 'VAN'];

export const shipments = [
  id,
  date('shipped'),
  time('loaded'),
  code('depot'),
  party('customer'),
  { name: 'carrier', width: 3, codes: CARRIERS, draw: ({ random }) => pick(random, CARRIERS) },
  quantity('parcels'),
  measure('weight'),
  amount,
  flag('insured'),
  { name: 'note', width: 20, optional: true, draw: ({ random }) => pick(random, NOTES) },
];

const KINDS = [measure, quantity, code, date, measure, flag, party, time, quantity];
export const wide = [id, amount, ...Array.from({ length: 198 }, (_, at) => KINDS[at % KINDS.length](`c${at + 3}`))];

export const passages = [id, amount, passage('title', 80), passage('body', 800)];

const FAULTS = [
  ['shipped', (good) => `${good.slice(0, 5)}13${good.slice(7)}`],
  ['weight', (good) => `x${good.slice(1)}`],
  ['carrier', () => 'OWL'],
  ['depot', () => ''],
];

/** Each record has one fault, and the kinds take turns. */
export const spoilt = shipments.map((column) => ({
  ...column,
  draw(scene) {
    const [name, spoil] = FAULTS[scene.number % FAULTS.length];
    return name === column.name ? spoil(column.draw(scene)) : column.draw(scene);
  },
}));
