import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, root, shell, waybill } from '../support/waybill.ts';

const layoutOf = (record, more = '') =>
  `format: fixed\nrecords:\n  ${record}:\n    - { name: code, width: 2${more} }\n`;

const workspace = {
  'waybill.yaml': 'store: postgres://ann:${NOT_SET}@localhost/none',
  'layouts/plain.yaml': layoutOf('plain'),
  'layouts/other.yml': layoutOf('other'),
  'layouts/strict.yaml': 'extends: plain\nrecords:\n  plain:\n    - { name: code, codes: [AA] }\n',
  'interfaces/single.yaml': 'layout: plain\n',
  'interfaces/several.yaml':
    'kinds:\n  - { name: a, match: a*, layout: plain }\n  - { name: b, match: b*, layout: other }\n',
  'a.txt': 'AB\n',
  'B.txt': 'AB\n',
  'c.txt': 'AB\n',
};

const check = (cwd, ...words) => waybill(['check', '--json', ...words], { cwd }).json().files;

describe('CONTRACT', () => {
  test('is an interface, a layout, or the path of either from anywhere, and needs no secret', () => {
    const cwd = folderWith(workspace);
    const file = join(cwd, 'a.txt');
    expect(check(cwd, 'single', file)).toMatchObject([{ interface: 'single', layout: 'plain', status: 'accepted' }]);
    expect(check(cwd, 'other', file)).toMatchObject([{ interface: null, layout: 'other', status: 'accepted' }]);
    expect(check(root, join(cwd, 'interfaces/single.yaml'), file)).toMatchObject([
      { interface: 'single', layout: 'plain' },
    ]);
    expect(check(root, join(cwd, 'layouts/strict.yaml'), file)).toMatchObject([{ findings: [{ code: 'code' }] }]);
  });

  test("with several kinds chooses each file's layout by its name", () => {
    expect(check(folderWith(workspace), 'several', 'B.txt', 'c.txt', 'a.txt')).toMatchObject([
      { name: 'B.txt', records: { other: 1 } },
      { name: 'c.txt', status: 'rejected', findings: [{ code: 'file-name', expected: 'a* or b*' }] },
      { name: 'a.txt', records: { plain: 1 } },
    ]);
  });

  test('is not held up by mistakes in what reading does not use', () => {
    const broken = { 'layouts/other.yml': '[', 'interfaces/single.yaml': 'layout: plain\nload: [{ from: none }]' };
    expect(check(folderWith({ ...workspace, ...broken }), 'single', 'a.txt')).toMatchObject([{ status: 'accepted' }]);
  });

  test('is a built-in format with no workspace, and a layout of the same name can extend it', () => {
    const cwd = folderWith({ 'a.ach': '' });
    expect(check(cwd, 'nacha', 'a.ach')).toMatchObject([{ layout: 'nacha', findings: [{ code: 'empty-file' }] }]);
    const own = folderWith({ 'layouts/nacha.yaml': 'extends: nacha\nname: b.ach\n', 'a.ach': '1' });
    expect(check(own, 'nacha', 'a.ach')[0].findings[0].code).toBe('file-name');
  });
});

test('a file can be a pipe', () => {
  const { stdout } = shell('printf "AB\\nCD\\n" | waybill check plain /dev/stdin', { cwd: folderWith(workspace) });
  expect(stdout).toBe('accepted  stdin  2 records\n');
});

describe('lint', () => {
  const mistakes = {
    'waybill.yaml': 'time_zone: Mars/Base\n',
    'layouts/plain.yaml': layoutOf('plain', ', widht: 3'),
    'layouts/other.yml': layoutOf('other', ', check: cod > 1'),
    'layouts/lost.yaml': 'format: xml\nxsd: absent.xsd\n',
    'interfaces/orphan.yaml': 'layout: absent\n',
  };

  test('passes a sound workspace without its secrets', () => {
    expect(waybill(['lint'], { cwd: folderWith(workspace) })).toMatchObject({
      status: 0,
      stdout: '6 contracts: no problems\n',
    });
  });

  test("reports each contract's problems once, by file, line and column", () => {
    const { status, json } = waybill(['lint', '--json'], { cwd: folderWith({ ...workspace, ...mistakes }) });
    expect(status).toBe(2);
    expect(json().problems.map(({ file, line, column }) => `${file}:${line}:${column}`)).toEqual([
      'waybill.yaml:1:12',
      'layouts/lost.yaml:2:6',
      'layouts/other.yml:4:38',
      'layouts/plain.yaml:4:31',
      'interfaces/orphan.yaml:1:9',
    ]);
  });

  test('takes paths, and draws a problem as check does', () => {
    const cwd = folderWith({ ...workspace, ...mistakes });
    const checked = waybill(['check', 'plain', 'a.txt'], { cwd });
    expect([checked.status, checked.stderr]).toEqual([2, expect.stringMatching(/did you mean `width`.*\^{5}\n$/s)]);
    expect(waybill(['lint', 'layouts/plain.yaml'], { cwd }).stdout).toBe(`${checked.stderr}\n1 contract: 1 problem\n`);
  });
});
