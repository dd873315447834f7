// Changes to a file that respect its lines, words and tags often enough to get past its first byte.

/** As Latin-1, in which one character is one byte. */
const AWKWARD = [
  ...'\0\t\n\r\x1a "\',;|/+-.0{}<>&=\x40\x80\x85\xff',
  ...['\r\n', '""', '\xef\xbb\xbf', '\xc3\xa9', '\xe2\x82', '\xf0\x9f\x98\x80', '\xed\xa0\x80'],
  ...['-0', '1e9', '00000000', '9007199254740993', '9'.repeat(40), '20270229', '24:00', '__proto__'],
];
const PARTS = [/[^\n]*\n/g, /[\w.]+/g, /\d/g, /<(\w+)[^<>]*>[^<>]*<\/\1>|<[^<>]*>|[^,\n]*,/g];

function once(dice, text: string, words: readonly string[]): string {
  const parts = [...text.matchAll(dice.pick(PARTS))];
  const anywhere = dice.below(text.length + 1);
  const { 0: part, index: at } = dice.pick(parts) ?? { 0: text.slice(anywhere, anywhere + 9), index: anywhere };
  const other = dice.pick(parts)?.[0] ?? '';
  const word = dice.pick(words.length > 0 && dice.oneIn(2) ? words : AWKWARD);
  const inPart = (put) => text.slice(0, at) + put + text.slice(at + part.length);
  const splice = (count, put) => text.slice(0, anywhere) + put + text.slice(anywhere + count);
  return dice.pick([
    () => inPart(''),
    () => inPart(other),
    () => inPart(other + part),
    () => inPart(word),
    () => inPart(part.repeat(dice.oneIn(8) ? Math.ceil(20_000 / (part.length + 1)) : 2)),
    () => inPart(part.replace(/\d/, dice.below(10))),
    () => inPart(' '.repeat(part.length)),
    () => splice(0, word),
    () => splice(word.length, word),
    () => splice(1, text[dice.below(text.length)] ?? ''),
    () => splice(1, String.fromCharCode(dice.below(256))),
    () => splice(1, String.fromCharCode(text.charCodeAt(anywhere) ^ (1 << dice.below(8)))),
    () => splice(dice.oneIn(3) ? text.length : dice.between(1, 4), ''),
  ])();
}

/** `words` are the format's own. */
export function mutate(dice, content: Buffer | string, words: readonly string[] = []): Buffer {
  const spelt = words.map((word) => Buffer.from(word).toString('latin1'));
  let text = Buffer.from(content).toString('latin1');
  for (let left = dice.pick([1, 1, 1, 2, 3, 8]); left > 0 && text.length < 100_000; left--)
    text = once(dice, text, spelt);
  return Buffer.from(text, 'latin1');
}
