import { plainDialect } from '../../codec/dialect.ts';
import { type Input, inputOf } from '../../codec/input.ts';
import { type OpenFile, openFile } from '../../codec/open.ts';
import type { DelimitedFraming, Layout } from '../../contract/model.ts';
import type { Finding } from '../../finding/finding.ts';
import { type Book, readBook, type Sheet } from './book.ts';
import { onlySheet, sheetNamed } from './choice.ts';
import { csvOf, sheetLayout } from './csv.ts';
import { rowsOf } from './rows.ts';
import { Unreadable } from './unreadable.ts';
import { Zip } from './zip.ts';

/** An .xlsx file, read through a delimited layout. */
export class Workbook {
  /** The layout that reads the bytes which `open` gives. */
  readonly layout: Layout;
  /** Damage that ended the sheet early. */
  readonly lastFindings: Finding[] = [];
  private zip?: Zip;
  private lines?: AsyncGenerator<Buffer>;

  constructor(layout: Layout) {
    this.layout = sheetLayout(layout);
  }

  private async openSheet(book: Book, sheet: Sheet, layout: Layout): Promise<OpenFile> {
    await this.lines?.return(undefined);
    this.lines = csvOf(rowsOf(book, sheet), layout);
    const habits = { ...plainDialect(layout).habits, sheet: true };
    return openFile(layout, inputOf(this.lines), { rowsAreLines: true, habits });
  }

  private untilDamage(input: Input): Input {
    return async (into, from, to) => {
      try {
        return await input(into, from, to);
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        this.lastFindings.push(error.finding);
        return 0;
      }
    };
  }

  /** Takes the file's path, or else its bytes. */
  async open(from: string | Input): Promise<OpenFile> {
    const { layout } = this;
    const { sheet: wanted } = layout.framing as DelimitedFraming;
    try {
      this.zip = await Zip.open(from, layout.limits);
      const book = await readBook(this.zip);
      // An empty sheet is never a rival, even where the layout allows an empty file.
      const { sheet, warnings } =
        wanted === undefined
          ? await onlySheet(book.sheets, (own) => this.openSheet(book, own, { ...layout, allowsEmpty: false }))
          : sheetNamed(book.sheets, wanted);
      const opened = await this.openSheet(book, sheet, layout);
      return { ...opened, findings: [...warnings, ...opened.findings], input: this.untilDamage(opened.input) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { dialect: plainDialect(layout), start: 0, line: 1, findings: [error.finding], input: () => 0 };
    }
  }

  async close(): Promise<void> {
    await this.lines?.return(undefined);
    this.zip?.close();
  }
}
