import { Names, nameInExpression } from '../names.ts';
import type { Condition, ItemSketch } from '../sketch.ts';
import type { Entry } from './clauses.ts';
import { areasOf, elementaryIn, hasCounter } from './entries.ts';
import { elementSize, sizeOf, storageOf } from './storage.ts';
import { areAliases, needsHex } from './views.ts';
import { refuse } from './words.ts';

export interface Settings {
  readonly bigEndian: boolean;
  /** Whether a table that depends on a count takes the room for its maximum. */
  readonly reserved: boolean;
  readonly recordNames: Names;
  readonly conditionNames: Names;
}

export interface Placed {
  readonly entry: Entry;
  readonly item: ItemSketch;
  /** The names of the groups around it, outermost first. */
  readonly groups: readonly string[];
}

interface Standing {
  /** From 0 in the record or repeat. Unknown after a table of variable length. */
  readonly offset: number | undefined;
  readonly groups: readonly string[];
  readonly when?: Condition;
  readonly redefines?: string;
  /** Set on a view that is one field. */
  readonly hex?: boolean;
  readonly needsName?: boolean;
}

interface Table {
  readonly outer: FieldList;
  readonly offset: number | undefined;
  readonly stride: number;
}

const conditionsText = ({ conditions }: Entry): string[] =>
  conditions.filter(({ level }) => level === 88).map(({ name, values }) => `${name} is ${values.join(' ')}.`);

/** The fields of one record or repeat. Groups are flattened, and each table becomes a repeat. */
export class FieldList {
  readonly name: string;
  readonly items: ItemSketch[] = [];
  readonly placed: Placed[] = [];
  private readonly names = new Names();
  private readonly siblings: readonly Entry[];
  private readonly settings: Settings;
  private readonly table?: Table;

  constructor(name: string, entry: Entry, settings: Settings, groups: readonly string[] = [], table?: Table) {
    this.name = name;
    this.settings = settings;
    this.table = table;
    const own = ({ children }: Entry): Entry[] =>
      children.flatMap((child) => (child.occurs ? [] : [child, ...own(child)]));
    this.siblings = own(entry).filter((sibling) => sibling.picture);
    this.element(entry, { offset: 0, groups });
  }

  /** These four give the offset after what they added. */
  private element(entry: Entry, standing: Standing): number | undefined {
    if (entry.children.length === 0) return this.field(entry, standing);
    const groups = entry.name ? [...standing.groups, entry.name] : standing.groups;
    const inside = { when: standing.when, redefines: standing.redefines, groups };
    return areasOf(entry).reduce((offset, views) => this.area(views, { ...inside, offset }), standing.offset);
  }

  private area(views: readonly Entry[], standing: Standing): number | undefined {
    const [first, ...others] = views as [Entry, ...Entry[]];
    const add = (view: Entry, more: Partial<Standing>): number | undefined => {
      const own = { ...standing, hex: needsHex(view, views), ...more };
      return view.occurs ? this.repeat(view, own) : this.element(view, own);
    };
    if (others.length === 0) return add(first, {});
    const aliases = standing.redefines !== undefined || areAliases(views);
    if (standing.offset === undefined && !(aliases && views.every((view) => view.picture)))
      refuse(others[0]!.at, 'this REDEFINES is not supported after a table of variable length');
    const from = this.items.length;
    if (aliases) {
      const end = add(first, { needsName: true });
      const base = this.items.slice(from).find(({ keys }) => keys.name);
      for (const view of others) add(view, { redefines: standing.redefines ?? base!.keys.name });
      return end;
    }
    const ends = views.map((view) => {
      const when = { name: this.settings.conditionNames.claim(view.name ?? 'view'), text: 'true' };
      return add(view, { when }) ?? refuse(view.at, 'a table of variable length cannot be part of a REDEFINES');
    });
    this.items[from]!.guesses.push(
      `${views.map(({ name }) => name ?? 'FILLER').join(' and ')} share their bytes, and every record must fit them all. ` +
        `If one applies at a time, change the \`true\` of each to its condition, such as record_type = 'A'.`,
    );
    return Math.max(...ends);
  }

  private repeat(entry: Entry, { offset, groups, when }: Standing): number | undefined {
    const { max, counter } = entry.occurs!;
    const start = offset === undefined ? undefined : offset + 1;
    const end = offset === undefined ? undefined : offset + sizeOf(entry);
    if (max === 0) refuse(entry.at, 'a table needs room for at least one occurrence');
    if (!counter && elementaryIn(entry).every(({ name, synchronized }) => !name && !synchronized)) {
      this.items.push({ keys: { start, width: sizeOf(entry) }, when, guesses: [] });
      return end;
    }
    const { reserved, recordNames } = this.settings;
    const name = recordNames.claim(entry.name ?? `${groups.at(-1) ?? this.name}-table`);
    const repeat = counter ? this.counter(entry) : String(max);
    const inner = new FieldList(name, entry, this.settings, groups, {
      outer: this,
      offset,
      stride: elementSize(entry),
    });
    const bounds = counter && { max, reserved: reserved || undefined };
    this.items.push({ keys: { name, start, repeat, ...bounds }, when, fields: inner.items, guesses: [] });

    return !reserved && hasCounter(entry) ? undefined : end;
  }

  private field(entry: Entry, { offset, groups, when, redefines, hex, needsName }: Standing): number | undefined {
    const { holds, width, keys, guesses } = storageOf(entry, this.settings.bigEndian);
    if (entry.synchronized && holds === 'raw' && entry.usage !== 'packed' && !this.isAligned(offset, width))
      refuse(
        entry.synchronized,
        `SYNC puts slack bytes around ${entry.name ?? 'FILLER'}; write them as FILLER, and remove SYNC`,
      );
    const start = offset === undefined ? undefined : offset + 1;
    if (entry.name || needsName) {
      const shared = this.siblings.some((sibling) => sibling !== entry && sibling.name === entry.name);
      const name = this.names.claim([shared ? groups.at(-1) : '', entry.name ?? 'filler'].join('-'));
      const initial = entry.values.length ? [`Its initial value is ${entry.values.join(' ')}.`] : [];
      const description = [...conditionsText(entry), ...initial].join(' ') || undefined;
      if (hex) guesses.push('These bytes also hold a packed or binary number, so they are read as hex.');
      const item = {
        keys: { name, start, ...(hex ? { width, usage: 'hex' as const } : keys), redefines, description },
        when,
        guesses,
      };
      this.items.push(item);
      this.placed.push({ entry, item, groups });
    } else if (!redefines) {
      const item = { keys: { start, width }, when, guesses: [] };
      this.items.push(item);
      this.placed.push({ entry, item, groups });
    }
    return offset === undefined ? undefined : offset + width;
  }

  /** Whether every occurrence of a place is on a boundary, so that SYNC adds nothing. */
  private isAligned(offset: number | undefined, boundary: number): boolean {
    if (offset === undefined || !this.table) return offset !== undefined && offset % boundary === 0;
    const { outer, offset: base, stride } = this.table;
    return base !== undefined && stride % boundary === 0 && outer.isAligned(base + offset, boundary);
  }

  /** The expression for a table's DEPENDING ON. */
  private counter(table: Entry, qualified = false): string {
    const { counter, qualifiers } = table.occurs!;
    const found = this.placed.filter(
      ({ entry, groups }) => entry.name === counter!.text && qualifiers.every((group) => groups.includes(group)),
    );
    if (found.length > 1) refuse(counter!, `several fields are named ${counter!.text}; say which with OF`);
    if (!found[0])
      return (
        this.table?.outer.counter(table, true) ??
        refuse(counter!, `no field named ${counter!.text} comes before this table`)
      );
    if (storageOf(found[0].entry).holds === 'text' || /[V.]9/.test(found[0].entry.picture!.text))
      refuse(counter!, `${counter!.text} is not a whole number`);
    return [...(qualified ? [this.name] : []), found[0].item.keys.name!].map(nameInExpression).join('.');
  }
}
