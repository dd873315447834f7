import { exactSize } from '../contract/scalars.ts';
import type { Unwrap } from '../contract/wrapping.ts';
import { raise, swells } from '../finding/limit.ts';
import { BadWrapping } from './fault.ts';

/** What one file may unwrap to. Each method throws once its limit is passed. */
export class Allowance {
  readonly #name: string;
  readonly #packed: number;
  readonly #unwrap: Unwrap;
  /** By depth, so that the files of one zip share the limit and a file in two layers does not count twice. */
  readonly #written: number[] = [];
  #files = 0;

  constructor(name: string, packed: number, unwrap: Unwrap) {
    this.#name = name;
    this.#packed = packed;
    this.#unwrap = unwrap;
  }

  #refuse(excess: string, setting: keyof Unwrap): never {
    throw new BadWrapping('too-long', `${this.#name} ${excess}; ${raise(`unwrap.${setting}`)}`);
  }

  layers(count: number): void {
    if (count > this.#unwrap.max_layers)
      this.#refuse(`is wrapped more than ${this.#unwrap.max_layers} deep`, 'max_layers');
  }

  /** Counts a file of any layer, since zips inside a zip may each be within the limit. */
  file(): void {
    const { max_files, max_layers } = this.#unwrap;
    if (++this.#files > max_files * max_layers) this.#refuse(`holds more than ${max_files} files`, 'max_files');
  }

  ratio(unpacked: number, packed: number): void {
    const { max_ratio } = this.#unwrap;
    if (swells(unpacked, packed, max_ratio)) this.#refuse(`unpacks to over ${max_ratio} times its size`, 'max_ratio');
  }

  size(unpacked: number): void {
    const { max_size } = this.#unwrap;
    if (unpacked > max_size) this.#refuse(`unpacks to more than ${exactSize(max_size)}`, 'max_size');
    this.ratio(unpacked, this.#packed);
  }

  spend(depth: number, bytes: number): void {
    this.#written[depth] = (this.#written[depth] ?? 0) + bytes;
    this.size(this.#written[depth]);
  }
}
