/** Ends the message of every refusal for a stated limit. */
export const raise = (setting: string): string => `if that is right, raise \`${setting}\``;

/** A little data may well pack to nothing, so the ratio counts only past this. */
const SMALL_BYTES = 32 << 20;

export const swells = (unpacked: number, packed: number, ratio: number): boolean =>
  unpacked > Math.max(SMALL_BYTES, ratio * packed);
