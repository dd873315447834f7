import type { Layout } from '../contract/model.ts';

/**
 * Things made for a layout, kept between files. Compiled code is only fast once V8 has watched it run,
 * and a batch's memory only cheap once it has been touched.
 */
export class Pool<T> {
  private readonly idle = new WeakMap<Layout, Map<string, T[]>>();
  private readonly most: number;

  constructor(most: number) {
    this.most = most;
  }

  take(layout: Layout, key: string, make: () => T): T {
    return this.idle.get(layout)?.get(key)?.pop() ?? make();
  }

  give(layout: Layout, key: string, thing: T): void {
    const byKey = this.idle.get(layout) ?? new Map<string, T[]>();
    const things = byKey.get(key) ?? [];
    if (things.length < this.most) things.push(thing);
    if (!byKey.has(key) && byKey.size >= this.most) byKey.delete(byKey.keys().next().value!);
    this.idle.set(layout, byKey.set(key, things));
  }
}
