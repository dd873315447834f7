// Random XML, a layout that takes any document, and what saxes reads where that layout does.
import { SaxesParser } from 'saxes';
import { layoutOf } from './codec.ts';

export const layout = layoutOf(`format: xml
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
export function bySaxes(document) {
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
export const MARKUP = [
  '<![CDATA[<a>&amp;\r\n]]]>',
  '<![CDATA[]]>',
  '<!-- a-b <c> -->',
  '<!---->',
  '<?pi a?b?>',
  '<?pi?>',
];
export const NOISE = [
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

export function documentOf(dice, children) {
  const prolog = dice.pick(['', '<?xml version="1.0"?>', "<?xml version='1.0' standalone='yes' ?>\n<!-- c -->\n"]);
  const body = dice.many(children, () => element(dice, 0)).join(dice.pick(['', '\n']));
  return `${prolog}<root xmlns:p="urn:p" xmlns:q="urn:p">${body}</root>${dice.pick(['', '\n', '<?end?> '])}`;
}

/** saxes takes <?a?b?> for a processing instruction. The standard wants a blank after its name. */
export const foolsSaxes = (document) => /<\?[^\s?]+\?[^>]/.test(document);
