import type { WriteStream } from 'node:tty';
import { sizeText } from '../../finding/quantity.ts';
import type { Progress } from '../../operations/context.ts';
import { lineText, printable, styled } from './line.ts';
import { screenOf } from './screen.ts';
import { keepStart, widthOf } from './width.ts';

/** Work that ends sooner than this never shows a bar, so short commands do not flicker. */
const QUIET_MILLISECONDS = 250;
const FRAME_MILLISECONDS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** One line that is redrawn in place. It draws nothing unless its stream is a terminal. */
export class ProgressBar {
  readonly #stream: WriteStream;
  #nextFrame = performance.now() + QUIET_MILLISECONDS;
  #shown = false;

  constructor(stream: WriteStream) {
    this.#stream = stream;
  }

  show({ label, done, total, unit }: Progress): void {
    if (!this.#stream.isTTY || process.env.TERM === 'dumb' || performance.now() < this.#nextFrame) return;
    this.#nextFrame = performance.now() + FRAME_MILLISECONDS;
    const { width, colour } = screenOf(this.#stream);
    const share = total > 0 ? Math.min(done / total, 1) : 0;
    const percent = `${Math.floor(share * 100)}%`.padStart(4);
    const part = unit ? `${done} of ${total} ${unit}` : `${sizeText(done)} of ${sizeText(total)}`;
    const amount = total > 0 ? ` ${percent}  ${part}` : sizeText(done);
    const title = `${keepStart(printable(label), Math.floor(width / 3))} `;
    const cells = total > 0 ? Math.max(Math.min(width - widthOf(title) - 26, 40), 0) : 0;
    const full = Math.round(share * cells);
    const line = [title, styled('━'.repeat(full), 'cyan'), styled('─'.repeat(cells - full), 'dim'), amount];
    this.#stream.write(CLEAR_LINE + lineText(line, colour));
    this.#shown = true;
  }

  clear(): void {
    if (this.#shown) this.#stream.write(CLEAR_LINE);
    this.#shown = false;
  }
}
