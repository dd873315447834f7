// The pages that go with sample files.
import { relative, sep } from 'node:path';
import { Document, isSeq, visit } from 'yaml';
import type { Layout } from '../../contract/model.ts';
import type { Expected } from '../broken/broken.ts';
import { type Block, code, heading, inlines, listing, type Page, paragraph, table } from './page.ts';

interface Listed {
  readonly path: string;
  readonly rule: string;
  readonly found_by: 'check' | 'load';
  readonly finding: Expected;
}

const within = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');
const word = (text: string): string => (/^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function brokenList(
  broken: readonly Listed[],
  unbroken: readonly { rule: string; why: string }[],
  folder: string,
): Block[] {
  const rows = (by: Listed['found_by']) =>
    broken
      .filter(({ found_by }) => found_by === by)
      .map(({ path, rule, finding }) => [
        code(within(folder, path)),
        rule,
        inlines(`${finding.severity} `, code(finding.code)),
        finding.line === null ? '' : String(finding.line),
        finding.message ?? '',
      ]);
  const columns = ['File', 'The rule that it breaks', 'Finding', { title: 'Line', numeric: true }, 'Message'];
  const onLoad = table(columns, rows('load'));
  const left = table(
    ['Rule', 'Why'],
    unbroken.map(({ rule, why }) => [rule, why]),
  );
  return [
    paragraph(
      'Each file breaks one rule, and ',
      code('waybill check'),
      ' finds that and nothing else. A warning does not reject a file.',
    ),
    ...table(columns, rows('check')),
    ...(onLoad.length
      ? [
          heading(2, 'Found only on loading'),
          paragraph('These pass ', code('waybill check'), ", and break a rule that needs the receiver's tables."),
          ...onLoad,
        ]
      : []),
    ...(left.length ? [heading(2, 'Rules that could not be broken alone'), ...left] : []),
  ];
}

/** The files of a layout that needs no other. `source` is its data, with whatever it extends merged in. */
export function standaloneLayout({ name, framing }: Layout, source: unknown): [file: string, text: string][] {
  const xsd = framing.format === 'xml' ? framing.xsd : undefined;
  const data = { ...Object(source), extends: undefined, field_sets: undefined, xsd: xsd && `${name}.xsd` };
  const document = new Document(data, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, node, path) {
      if (isSeq(path.at(-1)) && !node.has('fields')) node.flow = true;
    },
  });
  return [
    [`${name}.yaml`, document.toString({ lineWidth: 0 })],
    ...(xsd ? [[`${name}.xsd`, xsd.text] as [string, string]] : []),
  ];
}

export interface Kit {
  readonly name: string;
  readonly specification: string;
  /** Each layout's file, and its good sample. Paths are from the kit's folder. */
  readonly layouts: readonly { readonly layout: string; readonly good: string }[];
  /** The first of the broken files, with its layout. */
  readonly bad?: { readonly layout: string; readonly path: string };
}

export function kitInstructions({ name, specification, layouts, bad }: Kit): Page {
  const check = (layout: string, file: string): string => `waybill check ${word(layout)} ${file}`;
  return {
    title: `Partner kit for ${name}`,
    blocks: [
      paragraph(
        'With this kit you can check your files before you send them. Checking needs Waybill and Node 20 or later. It needs no database, and sends nothing anywhere.',
      ),
      ...table(
        ['Path', 'Holds'],
        [
          [code(specification), 'The specification'],
          [code('layouts/'), 'The layouts that files are checked against'],
          [code('good/'), 'Valid files, with made-up values'],
          [
            code('bad/'),
            inlines(
              'One file for each rule that can be broken. ',
              code('bad/README.md'),
              ' gives the finding of each.',
            ),
          ],
        ],
      ),
      heading(2, 'Try it'),
      paragraph('Run these in this folder. A valid file is accepted:'),
      listing(layouts.map(({ layout, good }) => check(layout, word(good)))),
      ...(bad
        ? [
            paragraph('A broken one is rejected, with the place and the cause:'),
            listing([check(bad.layout, word(bad.path))]),
          ]
        : []),
      heading(2, 'Check your own files'),
      listing(layouts.map(({ layout }) => check(layout, 'YOUR_FILE'))),
      paragraph(
        'The exit status is 0 if every file is accepted, and 1 if one is rejected. ',
        code('--json'),
        ' gives the findings to a program.',
      ),
      paragraph(
        "Give each file the name that it will be sent under. Rules that need the receiver's tables are listed in the specification, and are judged only when a file arrives.",
      ),
    ],
  };
}
