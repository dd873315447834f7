import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';

const layout = layoutOf(`format: xml
unknown_elements: ignore
namespaces: { p: 'urn:p' }
defaults: { all: { optional: true, trim: false } }
records:
  child:
    path: '*/*'
    fields:
      - { name: tag, path: name() }
      - { name: text, path: . }
      - { name: a, path: '@a' }
      - { name: b, path: '@p:b' }`);

/** The root's children, each with all the text inside it; or undefined if the document is not well-formed. */
function bySaxes(document) {
  const parser = new SaxesParser({ xmlns: true, defaultXMLVersion: '1.0', forceXMLVersion: true });
  const rows = [];
  let depth = 0;
  const addText = (text) => {
    if (depth > 1 && text) rows.at(-1).text = (rows.at(-1).text ?? '') + text;
  };
  parser.on('opentag', ({ name, local, attributes }) => {
    // saxes lets the part after a prefix start with any character of a name. The standard does not.
    if ([name, ...Object.keys(attributes)].some((own) => /:[-.\d]/.test(own))) throw new Error('not a name');
    if (++depth !== 2) return;
    const row = { tag: local, text: null };
    for (const { uri, local: key, value } of Object.values(attributes))
      if (`${uri} ${key}` === ' a' || `${uri} ${key}` === 'urn:p b') row[key] = value || null;
    rows.push(row);
  });
  parser.on('closetag', () => depth--);
  parser.on('text', addText);
  parser.on('cdata', addText);
  try {
    parser.write(document).close();
    return rows;
  } catch {
    return undefined;
  }
}

const TEXTS = [
  'a',
  'b c',
  ' ',
  '\n',
  '\r\n',
  '\r',
  '\t',
  'é',
  '€😀',
  '&amp;',
  '&lt;',
  '&#10;',
  '&#x1F600;',
  '&#0000000065;',
  '>',
  ']] ',
  '-',
  '?',
];
const MARKUP = ['<![CDATA[<a>&amp;\r\n]]]>', '<![CDATA[]]>', '<!-- a-b <c> -->', '<!---->', '<?pi a?b?>', '<?pi?>'];
const NOISE = [
  ...'<>/&;"\'=!?-[]: \n#x1\x01\uFFFE',
  '--',
  ']]>',
  '&#0;',
  '&nbsp;',
  '<a>',
  '</a>',
  ' a="1"',
  ' q:b="2"',
  ' xmlns:p=""',
  ' xmlns:xml="u"',
  '<?xml ?>',
];

function element(dice, depth) {
  const name = dice.pick(['a', 'ab', 'long-name.1', 'p:a', 'q:é']);
  const text = () => dice.many(dice.below(4), () => dice.pick(TEXTS)).join('');
  const attributes = ['a', 'p:b', 'c', 'xml:lang']
    .filter(() => dice.oneIn(3))
    .map((key) => {
      const quote = dice.pick('"\'');
      return `${dice.pick([' ', '\n'])}${key}${dice.pick(['=', ' = '])}${quote}${text()}${quote}`;
    });
  const open = `<${name}${attributes.join('')}${dice.pick(['', '', ' '])}`;
  if (dice.oneIn(5)) return `${open}/>`;
  const inner = () =>
    depth < 2 && dice.oneIn(4) ? element(dice, depth + 1) : dice.oneIn(3) ? dice.pick(MARKUP) : text();
  return `${open}>${dice.many(dice.below(4), inner).join('')}</${name}${dice.pick(['', '', '\n'])}>`;
}

function documentOf(dice, children) {
  const prolog = dice.pick(['', '<?xml version="1.0"?>', "<?xml version='1.0' standalone='yes' ?>\n<!-- c -->\n"]);
  const body = dice.many(children, () => element(dice, 0)).join(dice.pick(['', '\n']));
  return `${prolog}<root xmlns:p="urn:p" xmlns:q="urn:p">${body}</root>${dice.pick(['', '\n', '<?end?> '])}`;
}

async function agrees(dice, document) {
  const sizes = { piece: dice.pick([7, 1 << 20]), batchBytes: dice.pick([1, 50, 1 << 20]) };
  const { rows, report } = await read(layout, document, sizes);
  const ours = report.errors ? undefined : rows.map(({ _record, _line, ...row }) => row);
  expect(ours, `${JSON.stringify(document.slice(0, 2000))} ${report.findings[0]?.message}`).toEqual(bySaxes(document));
}

test('long documents give the text and attributes that saxes gives, wherever their bytes are cut', () =>
  forSeeds(6, (dice) => agrees(dice, documentOf(dice, 600))));

test('a mutated document is well-formed exactly when saxes says so', () =>
  forSeeds(1200, (dice) => {
    const characters = [...documentOf(dice, dice.between(1, 3))];
    for (let left = dice.below(3); left > 0; left--)
      characters.splice(dice.below(characters.length), dice.pick([0, 0, 1, 3]), dice.oneIn(3) ? '' : dice.pick(NOISE));
    const document = characters.join('');
    // saxes takes <?a?b?> for a processing instruction. The standard wants a blank after its name.
    return /<\?[^\s?]+\?[^>]/.test(document) ? undefined : agrees(dice, document);
  }));
