import { expect, test } from 'vitest';
import { read } from '../../../test/support/codec.ts';

const layout = `format: xml
namespace: 'urn:a'
ordered: true
records:
  row:
    path: rows/row
    fields: [{ name: id, type: integer }, { name: town, path: ship/town, optional: true }]`;
const usual = '<row><id>1</id><ship><town>Ayr</town></ship></row>';

test.each([
  ['<row><id>1</id><id>2</id></row>', 'repeated-element'],
  ['<row><ship><town>Ayr</town></ship><id>1</id></row>', 'misplaced-element'],
  ['<row><id>1</id><ship><town>Ayr</towns></ship></row>', 'malformed'],
  ['<row><id>1</id><ship><town>A]]>r</town></ship></row>', 'malformed'],
  ['<row><id>1</id><ship xmlns:x="urn:a"><town xmlns="urn:b">Ayr</town></ship></row>', 'unknown-element'],
  ['<row><id>x</id></row>', 'bad-number'],
])('after rows whose tags are expected, %s is still %s', async (odd, code) => {
  const document = ['<rows xmlns="urn:a">', usual, usual, usual, odd, '</rows>'].join('\r\n  ');
  const { findings } = await read(layout, document);
  expect(findings.map((finding) => `${finding.line} ${finding.code}`)).toEqual([`5 ${code}`]);
});
