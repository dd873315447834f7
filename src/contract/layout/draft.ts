// A layout while it is being compiled: the model's parts, still open to change, each with where it was written.
import type { Charset } from '../charset.ts';
import type { Document, Path } from '../document.ts';
import type { Field, Form, Location, RecordType, Repeat } from '../model.ts';
import type { ItemSource } from './field-schema.ts';
import type { LayoutSource, RecordSource } from './schema.ts';

export type Open<T> = { -readonly [Key in keyof T]: T[Key] };

export interface Context {
  readonly document: Document;
  readonly source: LayoutSource;
  readonly charset: Charset;
}

type OpenField = Open<Field> & { location: Open<Location> };

export interface FieldDraft {
  readonly model: OpenField;
  /** With the layout's defaults and its picture filled in. */
  readonly source: ItemSource;
  readonly path: Path;
}

export interface RepeatDraft {
  readonly model: Open<Repeat>;
  readonly source: ItemSource;
  readonly path: Path;
}

export type ItemDraft = FieldDraft | RepeatDraft;

export interface RecordDraft {
  readonly model: Open<RecordType>;
  readonly source: RecordSource;
  readonly path: Path;
  readonly items: ItemDraft[];
  readonly forms: { readonly model: Form; readonly items: FieldDraft[] }[];
}

export const isField = (item: ItemDraft): item is FieldDraft => item.model.item === 'field';
