// Random fields, each with a slow reading of its own that shares nothing with the codec.
// A field is { keys, width, make(), read(text) }. `read` gets text with no padding, and gives a plain value or INVALID.

export const INVALID = 'INVALID';
const DIGITS = '0123456789';
const PUNCHES = { '+': '{ABCDEFGHI', '-': '}JKLMNOPQR' };
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const zeros = (number, width) => String(number).padStart(width, '0');

function decimal(units, { scale, precision, sign }) {
  const digits = String(units < 0n ? -units : units);
  if (digits.length > precision || (units < 0n && sign === 'none')) return INVALID;
  const filled = digits.padStart(scale + 1, '0');
  return (units < 0n ? '-' : '') + (scale ? `${filled.slice(0, -scale)}.${filled.slice(-scale)}` : filled);
}

function readNumber(text, { sign, point, scale, precision, apart, pad }) {
  let [mark, body] = ['', text];
  if (sign.endsWith('overpunch')) {
    const at = sign === 'overpunch' ? text.length - 1 : 0;
    mark = ['+', '-'].find((which) => PUNCHES[which].includes(text[at]));
    if (mark) body = text.slice(0, at) + PUNCHES[mark].indexOf(text[at]) + text.slice(at + 1);
  } else {
    const gap = apart && pad === ' ' ? ' *' : '';
    const shape = {
      none: '(?<body>.*)',
      optional: `(?<mark>[-+${apart ? ' ' : ''}]?)${gap}(?<body>.*)`,
      leading: `(?<mark>[-+])${gap}(?<body>.*)`,
      trailing: '(?<body>.*)(?<mark>[-+])',
      'trailing-minus': '(?<body>.*?)(?<mark>[-+ ]?)',
    }[sign];
    ({ mark, body = '' } = new RegExp(`^${shape}$`).exec(text)?.groups ?? {});
  }
  const shape = { implied: '\\d+', exact: `\\d+\\.\\d{${scale}}`, free: '\\d+\\.?\\d*|\\.\\d+' }[point];
  if (!new RegExp(`^(${shape})$`).test(body)) return INVALID;
  const [whole, fraction = ''] = body.split('.');
  if (/[1-9]/.test(fraction.slice(scale))) return INVALID;
  const units = BigInt(point === 'implied' ? body : `0${whole}${fraction.slice(0, scale).padEnd(scale, '0')}`);
  return decimal(mark === '-' ? -units : units, { scale, precision, sign });
}

function pictureOf({ sign, point, scale, precision, pad }) {
  const whole = precision - scale;
  const lead = { overpunch: 'S', leading: '+', optional: '-' }[sign] ?? '';
  const trail = { trailing: '+', 'trailing-minus': '-' }[sign] ?? '';
  const fraction = scale ? `${point === 'exact' ? '.' : 'V'}9(${scale})` : '';
  return `${lead}${pad === ' ' ? `Z(${whole})` : `9(${whole})`}${fraction}${trail}`;
}

function numberField(dice, fixed) {
  const sign = dice.pick('none optional leading trailing trailing-minus overpunch leading-overpunch'.split(' '));
  const scale = dice.pick([0, 0, 0, 1, 2, 2, 4, 9, 16]);
  const precision = scale + dice.pick([1, 2, 3, 5, 8, 11, 13, 14, 15, 16, 22]);
  const point = scale ? dice.pick(['implied', 'exact', 'free']) : fixed ? 'implied' : 'free';
  const pictured = fixed && point !== 'free' && sign !== 'leading-overpunch' && dice.oneIn(3);
  const align = !pictured && dice.oneIn(4) ? 'left' : 'right';
  const pad = fixed ? dice.pick(align === 'left' ? '  *' : pictured ? ' 0' : '  00*') : ' ';
  const apart = pictured && (sign === 'leading' || sign === 'optional');
  const form = { sign, point, scale, precision, pad, apart };
  const signs = Number(sign !== 'none' && !sign.endsWith('overpunch'));
  const width = precision + signs + Number(point !== 'implied') + (pictured ? 0 : dice.pick([0, 0, 1, 6]));
  const own = scale ? { type: 'decimal', scale, point } : { type: 'integer' };
  return {
    keys: pictured ? { picture: pictureOf(form) } : { ...own, sign, precision, ...(fixed && { width, align, pad }) },
    width,
    align,
    pad,
    read: (text) => readNumber(text, form),
    make() {
      const mark = sign === 'none' ? '+' : dice.pick('+-');
      const fraction = dice.text(DIGITS, point === 'free' ? dice.below(scale + 1) : scale);
      let body = dice.text(dice.oneIn(9) ? '9' : DIGITS, dice.between(1, precision - scale));
      body += point !== 'implied' && fraction ? `.${fraction}` : fraction;
      if (pad === '0' || apart) body = body.padStart(width - signs, pad);
      const quiet = mark === '-' ? '-' : apart || (fixed && sign === 'trailing-minus') ? ' ' : pad === '0' ? '0' : '';
      return {
        none: body,
        optional: quiet + body,
        leading: mark + body,
        trailing: body + mark,
        'trailing-minus': body + quiet,
        overpunch: body.slice(0, -1) + PUNCHES[mark][body.at(-1)],
        'leading-overpunch': PUNCHES[mark][body[0]] + body.slice(1),
      }[sign];
    },
  };
}

const FORMATS = {
  date: ['yyyyMMdd', 'ddMMyy', 'yyyy-MM-dd', 'dd-MMM-yyyy', 'yyyyDDD', 'yyDDD', 'MM/dd/yyyy', 'd.M.yyyy'],
  time: ['HHmmss', 'HHmm', 'HH:mm:ss', 'HHmmssS', 'HH:mm:ss.SSS', 'HHmmssSSSSSS'],
  timestamp: ['yyyyMMddHHmm', 'yyyy-MM-dd HH:mm:ss', 'yyMMddHHmmssSS'],
};
const UNIT = /([a-zA-Z])\1*/g;

function readMoment(text, type, format, century) {
  const shape = format.replaceAll('.', '\\.').replace(UNIT, (unit) => {
    return `(?<${unit[0]}>${unit === 'MMM' ? '[A-Za-z]{3}' : /^[dM]$/.test(unit) ? '\\d\\d?' : `\\d{${unit.length}}`})`;
  });
  const { y, M, d, D, H, m, s = '00', S = '' } = new RegExp(`^${shape}$`).exec(text)?.groups ?? {};
  if (y === undefined && H === undefined) return INVALID;
  if (H > 23 || m > 59 || s > 59) return INVALID;
  const time = `${H}:${m}:${s}${`.${S}`.replace(/\.?0*$/, '')}`;
  if (type === 'time') return time;
  let year = Number(y);
  if (y.length === 2) while (year < century) year += 100;
  const month = D ? 0 : /\d/.test(M) ? M - 1 : MONTHS.indexOf(M.toLowerCase());
  const date = new Date(0);
  date.setUTCFullYear(year, month, Number(D ?? d));
  if (year === 0 || date.getUTCFullYear() !== year || (!D && date.getUTCMonth() !== month)) return INVALID;
  return date.toISOString().slice(0, 10) + (type === 'date' ? '' : `T${time}`);
}

function momentField(dice, fixed) {
  const type = dice.pick(['date', 'date', 'time', 'timestamp']);
  const format = dice.pick(FORMATS[type]);
  const century = dice.pick([1970, 1950, 2000]);
  const width = format === 'd.M.yyyy' ? 10 : format.length + dice.pick([0, 0, 0, 2]);
  const most = { y: 9999, M: 12, d: 31, D: 366, H: 23, m: 59, s: 59, S: 999_999 };
  const part = (unit) => {
    if (unit === 'MMM') return dice.pick(MONTHS)[dice.pick(['toUpperCase', 'toLowerCase'])]();
    const number = unit === 'yyyy' && dice.oneIn(2) ? dice.between(1999, 2030) : dice.between(1, most[unit[0]]);
    return /^[dM]$/.test(unit) ? number : zeros(number, unit.length).slice(-unit.length);
  };
  return {
    keys: { type, format, century, ...(fixed && { width }) },
    width,
    make: () => format.replace(UNIT, part),
    read: (text) => readMoment(text, type, format, century),
  };
}

function flagField(dice, fixed) {
  const flags = dice.pick([
    ['Y', 'N'],
    ['YES', 'NO'],
    ['T', 'TF'],
  ]);
  const width = Math.max(flags[0].length, flags[1].length);
  return {
    keys: { type: 'flag', flags, ...(fixed && { width }) },
    width,
    make: () => dice.pick(flags),
    read: (text) => (flags.includes(text) ? String(text === flags[0]) : INVALID),
  };
}

function textField(dice, fixed, letters) {
  const width = dice.pick([1, 2, 3, 4, 5, 7, 8, 13, 33, 70]);
  const align = dice.oneIn(4) ? 'right' : 'left';
  const pad = fixed && dice.oneIn(6) ? '*' : ' ';
  const word = (alphabet) => dice.text(alphabet, dice.between(1, width));
  const codes = dice.many(dice.pick([3, 50]), () => word('ABC12'));
  const shapes = [`\\d{${width}}`, '[A-C]\\d*', `[^1]{${width}}`];
  const limit = dice.pick([{}, {}, {}, { codes }, { codes, ignore_case: true }, { pattern: dice.pick(shapes) }]);
  const size = dice.oneIn(5) ? dice.between(1, width) : undefined;
  return {
    keys: { ...limit, size, ...(fixed && { width, align, pad }) },
    width,
    align,
    pad,
    isText: true,
    make() {
      if (limit.codes) return dice.pick(codes);
      if (limit.pattern) return dice.oneIn(2) ? dice.text(DIGITS, width) : `A${dice.text('0234', width - 1)}`;
      return word(dice.oneIn(3) ? `abc 19${letters}` : 'abcXYZ 019-./');
    },
    read(text) {
      if ([...text].some((character) => character < ' ' && character !== '\t')) return INVALID;
      if ([...text].length > size) return INVALID;
      if (limit.pattern && !new RegExp(`^${limit.pattern}$`, 'u').test(text)) return INVALID;
      const code = limit.ignore_case ? text.replace(/[a-z]/g, (letter) => letter.toUpperCase()) : text;
      return !limit.codes || codes.includes(code) ? code : INVALID;
    },
  };
}

/** A field that is spelt as text. `letters` are some beyond ASCII that the encoding has. */
export function spelledField(dice, fixed, letters = '') {
  const make = dice.pick([numberField, numberField, numberField, momentField, textField, textField, flagField]);
  return { align: 'left', pad: ' ', ...make(dice, fixed, letters) };
}

/** A packed or binary number. It is made and read as bytes, and `blank` is the encoding's. */
export function rawField(dice, blank) {
  const usage = dice.pick(['packed', 'packed', 'binary', 'little-endian']);
  const width = usage === 'packed' ? dice.between(1, 12) : dice.pick([1, 2, 4, 7, 8]);
  const sign = dice.pick(['none', 'optional']);
  const precision = usage === 'packed' ? 2 * width - 1 : dice.pick([2 * width, 3 * width]);
  const form = { sign, precision, scale: dice.below(2) };
  return {
    keys: { type: 'decimal', usage, width, ...form },
    width,
    isRaw: true,
    make() {
      if (usage !== 'packed') return Buffer.from(dice.many(width, () => dice.pick([0, 0, 255, dice.below(256)])));
      return Buffer.from(
        dice.text(DIGITS, dice.between(1, precision)).padStart(precision, '0') + dice.pick('cdf'),
        'hex',
      );
    },
    read(bytes) {
      const hex = (usage === 'little-endian' ? Buffer.from(bytes).reverse() : bytes).toString('hex');
      if (usage !== 'packed') {
        const wraps = sign !== 'none' && hex[0] >= '8';
        return decimal(BigInt(`0x${hex}`) - (wraps ? 256n ** BigInt(width) : 0n), form);
      }
      if ([0, blank].some((idle) => bytes.every((byte) => byte === idle))) return null;
      if (!/^\d+[a-f]$/.test(hex)) return INVALID;
      return decimal(BigInt(hex.slice(0, -1)) * (/[bd]$/.test(hex) ? -1n : 1n), form);
    },
  };
}
