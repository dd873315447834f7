// Text that suits a field's name. It is ASCII with no separator in it, so that any layout can write it.
import type { Dice } from './dice.ts';

type Wording = (dice: Dice, room: number) => string;

const oneOf = (list: string): Wording => {
  const choices = list.split(', ');
  return (dice) => dice.pick(choices);
};
const joined =
  (...parts: Wording[]): Wording =>
  (dice, room) =>
    parts.map((part) => part(dice, room)).join(' ');

const LETTERS = 'ABCDFGHJKLMNPRSTUVWXYZ';
const TREES = oneOf('Alder, Ash, Beech, Birch, Cedar, Elm, Hazel, Holly, Larch, Maple, Oak, Rowan, Willow, Yew');
const TRADES = oneOf('Bakery, Books, Cycles, Dairy, Foods, Garage, Haulage, Joinery, Motors, Print, Stores, Tools');
const GOODS = joined(
  oneOf('Monthly, Weekly, Standard, Express, Spare, Bulk'),
  oneOf('order, supplies, service, parts'),
);

function iban(dice: Dice): string {
  const account = dice.digits(18);
  // 1314 is DE, and the two zeros hold the place of the check digits.
  return `DE${String(98n - (BigInt(`${account}131400`) % 97n)).padStart(2, '0')}${account}`;
}

const BY_NAME: readonly (readonly [RegExp, Wording])[] = [
  [/iban/, iban],
  [/(^|_)bic$/, (dice) => `${dice.text(LETTERS, 4)}GB2L`],
  [/currency|ccy/, oneOf('GBP, EUR, USD, GBP, EUR, CHF, CAD, AUD')],
  [/country(_code)?$/, oneOf('GB, DE, FR, US, IE, NL')],
  [/mail/, (dice) => `${TREES(dice, 0).toLowerCase()}${dice.digits(2)}@example.com`],
  [/phone|mobile|fax/, (dice) => `07700900${dice.digits(3)}`],
  [/post_?code|postal|zip/, (dice) => `ZZ${dice.between(1, 99)} ${dice.digits(1)}${dice.text(LETTERS, 2)}`],
  [/(account|number|_no|_num|branch|sort_code)$/, (dice, room) => dice.digits(Math.min(room, 8))],
  [/address|street|location$/, joined((dice) => String(dice.between(1, 120)), TREES, oneOf('Road, Lane, Street'))],
  [/city|town|region/, oneOf('Bristol, Leeds, Cardiff, Dundee, Derby, Exeter, Norwich, York')],
  [/name$|payee|payer|supplier$|customer$/, joined(TREES, TRADES)],
  [/description|text|information|message$|note|comment|narrative|instructions|reason$|_data$/, GOODS],
  [/date$/, (dice) => `202702${dice.between(10, 28)}`],
  [/time$/, (dice) => `${dice.between(10, 17)}${dice.between(10, 59)}00`],
  [/time_?zone/, oneOf('UTC')],
];

export const wordingFor = (name: string): Wording | undefined => BY_NAME.find(([names]) => names.test(name))?.[1];

/** A code such as JI402817, from the initials of `job_id`. */
export function codeFor(name: string): Wording {
  const initials = name
    .replace(/([a-z\d])[a-z\d]*_?/gi, '$1')
    .toUpperCase()
    .padEnd(2, name.charAt(1).toUpperCase());
  return (dice, room) =>
    room < 5 ? dice.text(LETTERS, room) : initials.slice(0, 2) + dice.digits(Math.min(room, 10) - 2);
}
