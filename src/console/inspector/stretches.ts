interface Stretch {
  readonly from: number;
  readonly width: number;
}

export interface Piece {
  readonly from: number;
  readonly text: string;
  readonly marked: boolean;
}

export interface Segment<Field> {
  /** Absent for what lies between fields, such as a separator or a tag. */
  readonly field?: Field;
  readonly pieces: readonly Piece[];
}

export function piecesOf(text: string, from: number, to: number, marks: readonly Stretch[]): Piece[] {
  const edges = marks.flatMap((mark) => [mark.from, mark.from + mark.width]).filter((at) => at > from && at < to);
  const cuts = [from, ...new Set(edges.sort((one, other) => one - other))];
  return cuts.map((start, at) => ({
    from: start,
    text: text.slice(start, cuts[at + 1] ?? to),
    marked: marks.some((mark) =>
      from === to ? mark.from === from && mark.width === 0 : mark.from <= start && start < mark.from + mark.width,
    ),
  }));
}

/** Cuts a record at its fields and its marks. The pieces join to give the whole text, once, whatever overlaps. */
export function segmentsOf<Field extends Stretch>(
  text: string,
  fields: readonly Field[],
  marks: readonly Stretch[],
): Segment<Field>[] {
  const segments: Segment<Field>[] = [];
  let done = 0;
  function add(to: number, field?: Field): void {
    const end = Math.max(done, Math.min(to, text.length));
    if (field || end > done) segments.push({ field, pieces: piecesOf(text, done, end, marks) });
    done = end;
  }
  for (const field of fields.toSorted((one, other) => one.from - other.from)) {
    add(field.from);
    add(field.from + field.width, field);
  }
  add(text.length);
  // Bytes that are missing have no text to mark.
  if (marks.some(({ from }) => from >= text.length))
    segments.push({ pieces: [{ from: text.length, text: '', marked: true }] });
  return segments;
}
