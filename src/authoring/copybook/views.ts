// REDEFINES gives the same bytes several views. Either each is true of every record, or only one at a time is.
import type { Entry } from './clauses.ts';
import { elementaryIn, holdsTable } from './entries.ts';
import { sizeOf, storageOf } from './storage.ts';

const holdsOnly = (view: Entry, ...kinds: string[]): boolean =>
  elementaryIn(view).every((entry) => kinds.includes(storageOf(entry).holds));

/** Whether a view is one run of text over bytes that are not characters, so that only hex can always show it. */
export function needsHex(view: Entry, views: readonly Entry[]): boolean {
  const raw = views.some((other) => !holdsOnly(other, 'text', 'digits', 'number'));
  return raw && view.picture !== undefined && !view.occurs && holdsOnly(view, 'text');
}

/** Whether every later view can be read whenever the first can. */
export function areAliases(views: readonly Entry[]): boolean {
  const [first, ...others] = views as [Entry, ...Entry[]];
  const fits = (view: Entry): boolean =>
    needsHex(view, views) ||
    (holdsOnly(view, 'text') && holdsOnly(first, 'text', 'digits', 'number')) ||
    (holdsOnly(view, 'text', 'digits') && holdsOnly(first, 'digits') && elementaryIn(first).every(({ name }) => name));
  const named = first.picture !== undefined || elementaryIn(first).some(({ name }) => name);
  return named && !views.some(holdsTable) && others.every((view) => sizeOf(view) <= sizeOf(first) && fits(view));
}
