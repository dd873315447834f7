export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Matches the names that fit any of the patterns, in any letter case. `*` is any text and `?` any character. */
export function globs(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => literally(pattern).replaceAll('\\*', '.*').replaceAll('\\?', '.'));
  return new RegExp(`^(?:${sources.join('|') || '(?!)'})$`, 'is');
}
