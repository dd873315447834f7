import type { WriteStream } from 'node:tty';
import { type Line, lineText } from './line.ts';

export interface Screen {
  /** Infinity where output goes to a file or a pipe, so that nothing is cut from it. */
  readonly width: number;
  readonly colour: boolean;
}

export function screenOf(stream: WriteStream): Screen {
  if (!stream.isTTY) return { width: Number.POSITIVE_INFINITY, colour: false };
  return { width: Math.max(stream.columns || 80, 40), colour: !process.env.NO_COLOR && process.env.TERM !== 'dumb' };
}

/** Settles when the system has taken the bytes, so the caller may use them again and learns of a full disk. */
export function send(stream: NodeJS.WritableStream, data: string | Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => stream.write(data, (error) => (error ? reject(error) : resolve())));
}

export async function print(stream: WriteStream, draw: (screen: Screen) => readonly Line[]): Promise<void> {
  const screen = screenOf(stream);
  const text = draw(screen).map((line) => `${lineText(line, screen.colour)}\n`);
  if (text.length > 0) await send(stream, text.join(''));
}
