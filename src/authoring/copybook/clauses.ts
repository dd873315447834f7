// One sentence of a copybook to its entry.
import { refuse, type Word } from './words.ts';

type Usage = 'display' | 'packed' | 'binary' | 'native';

/** A data description entry. A FILLER has no name. */
export interface Entry {
  readonly at: Word;
  readonly level: number;
  name?: string;
  picture?: Word;
  usage?: Usage;
  sign?: { readonly leading: boolean; readonly separate: boolean };
  redefines?: Word;
  occurs?: { readonly max: number; readonly counter?: Word; readonly qualifiers: readonly string[] };
  synchronized?: Word;
  justified?: boolean;
  blankWhenZero?: boolean;
  /** The words of its VALUE or RENAMES clause. */
  values: string[];
  /** Its level 88 entries, or on a record its level 66 ones. */
  readonly conditions: Entry[];
  readonly children: Entry[];
}

const USAGES: Readonly<Record<string, Usage>> = {
  DISPLAY: 'display',
  COMP: 'binary',
  'COMP-4': 'binary',
  BINARY: 'binary',
  'COMP-3': 'packed',
  'PACKED-DECIMAL': 'packed',
  'COMP-5': 'native',
};
const FLOATING = /^(COMP-[12]|FLOAT-.*)$/;
const OTHER_USAGE =
  /^(COMP-[06NX]|BINARY-(CHAR|SHORT|LONG|DOUBLE)|(PROCEDURE-|FUNCTION-)?POINTER|INDEX|NATIONAL|DISPLAY-1)$/;
const KEYWORD =
  /^(PIC|PICTURE|USAGE|VALUES?|REDEFINES|RENAMES|OCCURS|SIGN|LEADING|TRAILING|SYNC|SYNCHRONI[SZ]ED|JUST|JUSTIFIED|BLANK|EXTERNAL|GLOBAL|ASCENDING|DESCENDING|INDEXED|DEPENDING|IS)$/;

const short = (text: string): string => text.replace(/^COMPUTATIONAL(?=$|-\w$)/, 'COMP');
const opensClause = (text: string): boolean =>
  Object.hasOwn(USAGES, short(text)) || [KEYWORD, FLOATING, OTHER_USAGE].some((pattern) => pattern.test(short(text)));

class Sentence {
  private readonly words: readonly Word[];
  private next = 1;

  constructor(words: readonly Word[]) {
    this.words = words;
  }

  get ended(): boolean {
    return this.next >= this.words.length;
  }

  get atClause(): boolean {
    return this.ended || opensClause(this.words[this.next]!.text);
  }

  take(what: string): Word {
    return this.words[this.next++] ?? refuse(this.words.at(-1)!, `expected ${what} after this`);
  }

  number(): number {
    const word = this.take('a number');
    return /^\d{1,9}$/.test(word.text) ? Number(word.text) : refuse(word, 'expected a number');
  }

  /** Passes any of these words, and says whether there was one. */
  skip(...texts: string[]): boolean {
    const from = this.next;
    while (texts.includes(this.words[this.next]?.text ?? '')) this.next++;
    return this.next > from;
  }

  operands(): Word[] {
    const words: Word[] = [];
    while (!this.atClause) words.push(this.take('a word'));
    return words;
  }
}

function readOccurs(sentence: Sentence): Entry['occurs'] {
  const first = sentence.number();
  const max = sentence.skip('TO') ? sentence.number() : first;
  sentence.skip('TIMES');
  const counter = sentence.skip('DEPENDING', 'ON') ? sentence.take('a name') : undefined;
  const qualifiers: string[] = [];
  while (sentence.skip('OF', 'IN')) qualifiers.push(sentence.take('a name').text);
  return { max, counter, qualifiers };
}

function readClause(sentence: Sentence, entry: Entry): void {
  const word = sentence.take('a clause');
  const text = short(word.text);
  if (/^PIC(TURE)?$/.test(text)) {
    sentence.skip('IS');
    entry.picture = sentence.take('a picture');
  } else if (/^(VALUES?|RENAMES)$/.test(text)) {
    sentence.skip('IS', 'ARE');
    entry.values = sentence.operands().map((operand) => operand.text);
  } else if (text === 'LEADING' || text === 'TRAILING') {
    entry.sign = { leading: text === 'LEADING', separate: sentence.skip('SEPARATE', 'CHARACTER') };
  } else if (/^SYNC(HRONI[SZ]ED)?$/.test(text)) {
    sentence.skip('LEFT', 'RIGHT');
    entry.synchronized = word;
  } else if (/^JUST(IFIED)?$/.test(text)) {
    sentence.skip('RIGHT');
    entry.justified = true;
  } else if (/^(ASCENDING|DESCENDING|INDEXED)$/.test(text)) {
    sentence.skip('KEY', 'IS', 'BY');
    sentence.operands();
  } else if (text === 'BLANK') entry.blankWhenZero = sentence.skip('WHEN', 'ZERO', 'ZEROS', 'ZEROES');
  else if (text === 'REDEFINES') entry.redefines = sentence.take('a name');
  else if (text === 'OCCURS') entry.occurs = readOccurs(sentence);
  else if (Object.hasOwn(USAGES, text)) entry.usage = USAGES[text];
  else if (FLOATING.test(text))
    refuse(word, `${text} is floating point, which is not supported; to pass over it, make it FILLER PIC X(4) or X(8)`);
  else if (OTHER_USAGE.test(text))
    refuse(word, `${text} is not supported; to pass over it, make it a FILLER of its size`);
  else if (!/^(USAGE|SIGN|IS|EXTERNAL|GLOBAL)$/.test(text))
    refuse(
      word,
      /^\d+$/.test(text) ? 'the entry before this one lacks its period' : `${text} is not a clause that is supported`,
    );
}

export function readEntry(words: readonly Word[]): Entry {
  const at = words[0]!;
  if (at.text === 'COPY') refuse(at, 'COPY is not followed; put the text of that copybook here');
  if (!/^(0?[1-9]|[1-4]\d|66|77|88)$/.test(at.text))
    refuse(at, 'expected a COBOL copybook, in which each entry starts with a level number such as 01 or 05');
  const sentence = new Sentence(words);
  const entry: Entry = { at, level: Number(at.text), values: [], conditions: [], children: [] };
  if (!sentence.skip('FILLER') && !sentence.atClause) entry.name = sentence.take('a name').text;
  while (!sentence.ended) readClause(sentence, entry);
  // Without this, a VALUE clause that lacks its period would swallow the next entry.
  const twice = words.filter(({ text }) => /^PIC(TURE)?$/.test(text))[entry.level === 88 ? 0 : 1];
  return twice ? refuse(twice, 'the entry before this one lacks its period') : entry;
}
