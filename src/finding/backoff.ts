/** The wait after so many failures in a row: `first` after one, and then twice as long each time, up to `longest`. */
export const backoff = (failures: number, first: number, longest: number): number =>
  Math.min(first * 2 ** (failures - 1), longest);
