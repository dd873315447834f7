import { isoDate } from '../../contract/calendar.ts';

/** A date far enough from the calendar's ends for its deadlines and neighbours to be worked out. */
export const businessDate = isoDate.refine(
  (date) => date >= '1900' && date < '9000',
  'expected a year from 1900 to 8999',
);
