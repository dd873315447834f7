// Breaks the form of a whole file: its name, its framing and its structure.
import type { Layout } from '../../contract/model.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { type Break, type Made, marking } from './break.ts';
import type { Specimen, Stretch } from './specimen.ts';
import type { Workshop } from './workshop.ts';

type Spoil = (specimen: Specimen) => Made[];

const at = (place: number): Stretch => ({ from: place, to: place });

/** Each record with its prefix and its line end. */
function linesOf({ framing }: Layout, { spots, bytes }: Specimen): Stretch[] {
  const prefix = framing.format === 'fixed' ? (framing.prefix?.size ?? 0) : 0;
  const outer = spots.filter(({ record }) => record.repeatOf === undefined);
  const ending = outer.length > 1 ? outer[1]!.from - prefix - outer[0]!.to : bytes.length;
  return outer.map(({ from, to }) => ({ from: from - prefix, to: Math.min(to + ending, bytes.length) }));
}

function framingSpoils(layout: Layout): [FindingCode, string, Spoil][] {
  const { framing } = layout;
  const some = (specimen: Specimen) =>
    specimen.spots
      .filter(({ record }) => record.repeatOf === undefined)
      .slice(0, 6)
      .reverse();
  if (framing.format === 'xml') {
    const lastTag = (specimen: Specimen): number => specimen.bytes.lastIndexOf('</');
    const stranger: Spoil = (specimen) =>
      specimen.spots.map(({ from }) =>
        specimen.with(at(specimen.bytes.indexOf('>', from) + 1), '<Unexpected>1</Unexpected>'),
      );
    return [
      [
        'malformed',
        'the document is well-formed XML',
        (specimen) => [specimen.with({ from: lastTag(specimen), to: specimen.bytes.length }, '')],
      ],
      ...(framing.unknown === 'ignore'
        ? []
        : [['unknown-element', 'every element is in the layout', stranger] as [FindingCode, string, Spoil]]),
    ];
  }
  if (framing.format === 'fixed') {
    const longer: Spoil = (specimen) => some(specimen).map(({ to }) => specimen.with(at(to), 'XXX'));
    const cut: Spoil = (specimen) => [
      specimen.with({ from: specimen.bytes.length - 3, to: specimen.bytes.length }, ''),
    ];
    return framing.extra === 'ignore' || framing.prefix
      ? []
      : [['record-length', 'each record has its length', (specimen) => [...longer(specimen), ...cut(specimen)]]];
  }
  const extra: Spoil = (specimen) =>
    some(specimen).map(({ from, to }) => {
      const end = framing.terminator && specimen.text({ from, to }).endsWith(framing.terminator) ? to - 1 : to;
      return specimen.with(at(end), `${framing.separator}X`.repeat(2));
    });
  const required = layout.records[0]!.fields.find((field) => field.required === true && field.location.columns.length);
  const dropped: Spoil = (specimen) => {
    const column = required!.location.columns[0]!;
    const from = specimen.bytes.indexOf(specimen.charset.encode(column)!);
    const lines = specimen.text({ from: 0, to: specimen.bytes.length }).split('\n');
    const index = specimen.text({ from: 0, to: from }).split(framing.separator).length - 1;
    const without = lines.map((line) => line.split(framing.separator).toSpliced(index, 1).join(framing.separator));
    return [specimen.with({ from: 0, to: specimen.bytes.length }, without.join('\n'))];
  };
  return [
    ['cell-count', 'each record has its number of cells', extra],
    ...(framing.header && required
      ? [
          ['missing-column', `the header names ${required.location.columns[0]}`, dropped] as [
            FindingCode,
            string,
            Spoil,
          ],
        ]
      : []),
  ];
}

function structureSpoils(layout: Layout): [FindingCode, string, Spoil][] {
  const { framing, records, structure } = layout;
  if (framing.format === 'xml' || !records.some(({ identifiers }) => identifiers.length)) return [];
  const unknown: Spoil = (specimen) =>
    specimen.spots.flatMap(({ record, from }) => {
      const start = record.identifiers[0]?.location.start;
      return start === undefined || (start > 0 && framing.format !== 'fixed')
        ? []
        : specimen.with({ from: from + start, to: from + start + 1 }, '?');
    });
  const missing: Spoil = (specimen) =>
    linesOf(layout, specimen)
      .reverse()
      .map((line) => specimen.with(line, ''));
  const twice: Spoil = (specimen) =>
    linesOf(layout, specimen).map(({ from, to }) => specimen.with(at(to), specimen.bytes.subarray(from, to)));
  const anyOrder =
    structure.mayBeEmpty &&
    structure.positions.every(
      ({ last, record }, position) =>
        last && (records[record]!.repeatOf !== undefined || structure.first.includes(position)),
    );
  const order = structure.text.replace(/\s+/g, ' ');
  const ordered: [FindingCode, string, Spoil][] = [
    ['missing-record', `no record is missing from ${order}`, missing],
    ['misplaced-record', `records come in the order ${order}`, twice],
  ];
  return [['unknown-record', 'each record is of a known type', unknown], ...(anyOrder ? [] : ordered)];
}

export function shapeBreaks(workshop: Workshop): Break[] {
  const { layout } = workshop;
  const spoils = [...framingSpoils(layout), ...structureSpoils(layout)];
  const whole = (specimen: Specimen): Made => specimen.with(at(0), '');
  if (layout.fileName)
    spoils.unshift([
      'file-name',
      `the file is named ${layout.fileName.text}`,
      (specimen) => [{ ...whole(specimen), name: 'misnamed' }],
    ]);
  if (!layout.allowsEmpty)
    spoils.push(['empty-file', 'the file is not empty', ({ name }) => [{ name, bytes: Buffer.alloc(0) }]]);
  return spoils.map(([code, rule, spoil]) => ({
    label: `file-${code}`,
    rule,
    owns: marking(code),
    async *candidates() {
      for await (const specimen of workshop.specimens()) yield* spoil(specimen);
    },
  }));
}
