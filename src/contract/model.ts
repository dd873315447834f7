// A checked layout. It is plain, frozen data with no cycles, so that it can be posted to a worker or hashed.
import type { Expression } from '../expression/tree.ts';
import type { Kind, Value, ValueType } from '../expression/value.ts';
import type { FindingCode } from '../finding/codes.ts';
import type { Severity } from '../finding/finding.ts';

export interface Layout {
  readonly name: string;
  readonly description?: string;
  /** An iconv-lite name or an EBCDIC code page, in lower case. */
  readonly encoding: string;
  readonly framing: Framing;
  /** The file's name, whose fields are `file.NAME` in expressions. */
  readonly fileName?: NameTemplate;
  /** Repeats are record types too. A type's `index` is its place here. */
  readonly records: readonly RecordType[];
  readonly structure: Structure;
  readonly aggregates: readonly Aggregate[];
  /** Rules on the whole file, judged at its end. */
  readonly rules: readonly Rule[];
  /** Settle `03/04/2026` and `1,234`, where the contract does. */
  readonly dateOrder?: 'day-first' | 'month-first';
  readonly decimalMark?: '.' | ',';
  /** Whether a file with nothing in it is valid. */
  readonly allowsEmpty: boolean;
  readonly limits: Limits;
  /** Whether reading notes where it found each field, as inspecting a file needs. No contract sets it. */
  readonly placesEveryField?: boolean;
}

/** The `max_…` keys. */
export interface Limits {
  readonly recordBytes: number;
  readonly groupBytes: number;
  readonly findings: number;
  readonly sheetBytes: number;
  readonly workbookBytes: number;
  readonly workbookRatio: number;
  readonly depth: number;
  readonly names: number;
  readonly xsdBytes: number;
}

export type Framing = FixedFraming | DelimitedFraming | XmlFraming;

export interface FixedFraming {
  readonly format: 'fixed';
  readonly widths: 'bytes' | 'characters';
  /** What is written between records. A reader of `lf` or `crlf` takes either. */
  readonly lineEnd: 'lf' | 'crlf' | 'none';
  readonly prefix?: LengthPrefix;
  /** Every record's length, where the format has one. */
  readonly recordLength?: number;
  /** Records made of one character, which pad the file to a multiple of `block` records. */
  readonly filler?: { readonly character: string; readonly block: number };
  /** Whether bytes after the last field are refused or passed over. */
  readonly extra: 'reject' | 'ignore';
}

export interface LengthPrefix {
  readonly form: 'big-endian' | 'little-endian' | 'digits';
  /** Bytes of the number, and of the whole prefix. */
  readonly width: number;
  readonly size: number;
  readonly includesItself: boolean;
}

export interface DelimitedFraming {
  readonly format: 'delimited';
  readonly separator: string;
  readonly quote: string | null;
  readonly bareQuotes: 'reject' | 'keep';
  /** Whether `""` is empty like any blank cell, or is text of no length. */
  readonly quotedEmpty: 'empty' | 'text';
  /** Whether a header row names the columns. */
  readonly header: boolean;
  readonly unknown: 'reject' | 'warn' | 'ignore';
  /** Whether a record may stop before its last optional cells. */
  readonly shortRecords: 'reject' | 'allow';
  readonly blankLines: 'reject' | 'ignore';
  readonly lineEnd: 'lf' | 'crlf' | 'none';
  readonly terminator?: string;
  /** The first cell of a record that carries on the one before. */
  readonly continuation?: string;
  readonly sheet?: string;
}

export interface XmlFraming {
  readonly format: 'xml';
  /** Namespaces by prefix, with '' for the default. Any of a prefix's is read, and the first is written. */
  readonly namespaces: Readonly<Record<string, readonly string[]>>;
  readonly unknown: 'reject' | 'warn' | 'ignore';
  /** Whether mapped elements must come in the order of their fields. */
  readonly ordered: boolean;
  readonly xsd?: { readonly name: string; readonly text: string };
}

export interface RecordType {
  readonly index: number;
  readonly name: string;
  readonly description?: string;
  /** In the file's order, unnamed constants and fillers included. */
  readonly items: readonly (Field | Repeat)[];
  /** The named fields, in the same order. */
  readonly fields: readonly Field[];
  /** The first `ruleCells` cells are enough to judge a file; see `Field.cell`. */
  readonly ruleCells: number;
  readonly rules: readonly Rule[];
  /** The constants that tell this type from the others. */
  readonly identifiers: readonly Field[];
  /** Chooses this type by its ancestors. */
  readonly when?: LayoutExpression;
  /** Tried after the types that it cannot be told from. */
  readonly otherwise: boolean;
  /** Other shapes in which a fixed-width record is read, but never written. */
  readonly forms: readonly Form[];
  /** For a repeat, the type that holds it. */
  readonly repeatOf?: number;
  /** Fixed width: the record's length, where it never varies. */
  readonly length?: number;
  /** XML: the paths to its element from its parent's. */
  readonly paths: readonly XmlPath[];
}

export interface Form {
  readonly pattern: string;
  readonly items: readonly Field[];
}

/** Child records inside their parent: a run of fields that repeats, or nested XML elements. */
export interface Repeat {
  readonly item: 'repeat';
  /** The child record type. */
  readonly record: number;
  /** Absent when it repeats to the end of the record. */
  readonly count?: LayoutExpression;
  readonly max?: number;
  /** Whether room for `max` is always taken. */
  readonly reserved: boolean;
  readonly when?: LayoutExpression;
  readonly start?: number;
  /** XML: the fewest that must come. */
  readonly min: number;
}

export interface FieldType extends ValueType {
  readonly kind: Kind;
  /** Numbers: all digits, those after the point included. */
  readonly precision: number;
  /** Text: the most characters, where there is a limit. */
  readonly size?: number;
}

export interface Field {
  readonly item: 'field';
  /** Absent on a bare constant or a filler, which have no cell. */
  readonly name?: string;
  /** The field's cell in a batch's rows, or -1. Cells that rules read come first. */
  readonly cell: number;
  readonly description?: string;
  readonly type: FieldType;
  readonly location: Location;
  readonly spelling: Spelling;
  /** True, false, or required when this holds. */
  readonly required: boolean | LayoutExpression;
  /** The field exists only when this holds. Otherwise it is absent. */
  readonly when?: LayoutExpression;
  /** Any of these is read, and the first is written. */
  readonly constants?: readonly string[];
  readonly mustBeBlank: boolean;
  readonly codes?: readonly NonNullable<Value>[];
  /** Values for samples to use. They limit nothing. */
  readonly examples?: readonly NonNullable<Value>[];
  readonly ignoreCase: boolean;
  readonly pattern?: string;
  /** Whether text past `type.size` is cut with a warning. */
  readonly cut: boolean;
  /** Spellings that stand for another value, or for none. */
  readonly means: readonly (readonly [string, Value])[];
  /** What becomes of a value that cannot be read: an error, or empty with or without a warning. */
  readonly invalid: 'reject' | 'warn' | 'ignore';
  /** The severity of breaking `codes` or `pattern`. */
  readonly severity: Severity;
  readonly default?: LayoutExpression;
  /** A derived field's value. It has no place in the file. */
  readonly value?: LayoutExpression;
  /** Whether its value, derived or computed for writing, is known only when its group closes. */
  readonly late: boolean;
  /** The contract's own wording, for one code or for any. */
  readonly messages: Readonly<Partial<Record<FindingCode | 'any', Message>>>;
  readonly sensitive: boolean;
  /** Whether it only holds, as it came, the text of the field that it redefines. */
  readonly asSent?: true;
}

export interface Location {
  /** From 0, where no earlier field varies: the column of a fixed-width field, or the cell of a delimited constant. */
  readonly start?: number;
  readonly width?: number | LayoutExpression;
  /** Takes the rest of the record, up to `width` if there is one. */
  readonly rest: boolean;
  /** The field whose bytes or cell this one reads again. Overlays are not written. */
  readonly redefines?: string;
  /** Delimited: the header's names for it. The first is written. */
  readonly columns: readonly string[];
  /** XML: any of these is read, and the first is written. */
  readonly paths: readonly XmlPath[];
  /** XML: joins a repeated element's values with this. */
  readonly join?: string;
}

export interface XmlPath {
  /** Names as `prefix:local` or `local`; `*` is any element, and `unmapped()` any that nothing else maps. */
  readonly steps: readonly string[];
  readonly attribute?: string;
  /** Reads the element's name in place of its text. */
  readonly readsName: boolean;
}

export interface Spelling {
  readonly usage: 'text' | 'packed' | 'binary' | 'little-endian' | 'hex';
  readonly align: 'left' | 'right';
  readonly pad: string;
  /** Whether blanks on the unpadded side are dropped too. */
  readonly trim: boolean;
  readonly sign: 'none' | 'optional' | 'leading' | 'trailing' | 'trailing-minus' | 'overpunch' | 'leading-overpunch';
  /** Whether a leading sign stays in the first column, and does not float up to the digits. */
  readonly signApart: boolean;
  /** `exact` has every decimal written out; `free` may have fewer. */
  readonly point: 'implied' | 'exact' | 'free';
  /** Dates and times: a pattern such as `yyyyMMdd`, or `iso`. */
  readonly format: string;
  /** The first year that two digits can stand for, where the contract says. */
  readonly century?: number;
  /** Whether a timestamp may carry an offset, and is then taken to UTC. */
  readonly toUtc: boolean;
  readonly flags: readonly [yes: string, no: string];
}

export interface Rule {
  /** `equals` is checked on reading and computed on writing. */
  readonly kind: 'check' | 'equals';
  readonly code: FindingCode;
  /** Whether it waits for its group to close. */
  readonly late: boolean;
  readonly expression: LayoutExpression;
  /** The expression as the contract has it. */
  readonly text: string;
  /** The name of the field that a finding marks. */
  readonly field?: string;
  readonly severity: Severity;
  readonly message?: Message;
}

/** Text with values between its parts. `value` is the marked field's text as found. */
export type Message = readonly (string | { readonly value: true } | LayoutExpression)[];

export type LayoutExpression = Expression<Target>;

/** What a name in a layout's expression stands for. */
export type Target =
  /** A field of the record in hand, or of the latest of its type in an enclosing group. */
  | { readonly of: 'field'; readonly record: number; readonly field: string }
  | { readonly of: 'previous'; readonly record: number; readonly field: string }
  | { readonly of: 'file'; readonly field: string }
  | { readonly of: 'row_number'; readonly record: number }
  | { readonly of: 'line_number' }
  | { readonly of: 'aggregate'; readonly index: number };

export interface Aggregate {
  readonly name: 'count' | 'sum' | 'min' | 'max';
  readonly type: ValueType;
  /** The type whose rule or field holds it, or -1 for the file. */
  readonly owner: number;
  /** The groups that it ranges over: one for each place that its owner has in the structure. */
  readonly groups: readonly number[];
  /** `count(*)`: every record of the group, with continuations but without repeats. */
  readonly physical: boolean;
  /** Whether it takes only the records up to its owner, that one included. */
  readonly running: boolean;
  readonly feeds: readonly Feed[];
  /**
   * When its value is known: at its owner, when its group closes, or then for each owner in turn,
   * which is so where the owner repeats or the filter reads it.
   */
  readonly timing: 'now' | 'close' | 'each';
}

export interface Feed {
  readonly record: number;
  readonly value?: LayoutExpression;
  readonly filter?: LayoutExpression;
}

/** The order of records, as an automaton over the places that a record can take. */
export interface Structure {
  readonly text: string;
  readonly positions: readonly Position[];
  /** Group 0 is the file. */
  readonly groups: readonly Group[];
  /** The positions that can come first. */
  readonly first: readonly number[];
  readonly mayBeEmpty: boolean;
}

export interface Position {
  readonly record: number;
  readonly group: number;
  /** Whether it opens its group, and so is the parent of the group's other records. */
  readonly head: boolean;
  /** Whether it can come more than once in one instance of its group. */
  readonly repeats: boolean;
  readonly next: readonly number[];
  /** Whether the file may end here. */
  readonly last: boolean;
}

export interface Group {
  readonly parent: number;
  readonly depth: number;
  /** Whether it is only a record and its repeats, and no bracket in the structure. */
  readonly implicit: boolean;
  /** Whether its records are still written to when it closes, so that a batch must hold it whole. */
  readonly held: boolean;
}

export interface NameTemplate {
  readonly text: string;
  readonly ignoreCase: boolean;
  /** Literal text or a field. A `*` is a field with no name. */
  readonly parts: readonly (string | NamePart)[];
}

export interface NamePart {
  readonly field: Field;
  /** Written when nothing gives a value. */
  readonly fallback?: string;
}
