// What every model shares: files, their statuses, and a history of each key or set that files have written.
export class LedgerModel {
  files = [];
  /** For each key or set, what each standing file left there, oldest first. */
  histories = new Map();
  /** The statuses in which a file uses up its name. */
  claiming = [];

  current = (key) => this.histories.get(key)?.at(-1);
  standing = () => [...this.histories.values()].flatMap((history) => history.slice(-1));

  write(key, file, value) {
    this.histories.set(key, [...(this.histories.get(key) ?? []), { file, ...value }]);
  }

  load(file) {
    file.id = this.files.push(file);
    this.admit(file);
  }

  admit(file, released = false) {
    const known = this.files.find(
      (other) => other !== file && other.name === file.name && this.claiming.includes(other.status),
    );
    file.nameIsTaken = known !== undefined;
    if (known) file.status = known.text === file.text ? 'duplicate' : 'held';
    else file.status = this.judge(file, released);
  }

  replay(file) {
    if (['rejected', 'partial', 'held', 'backed-out'].includes(file.status)) this.admit(file);
  }

  resolve(file, as) {
    const settled = as === 'ignored' ? ['ignored'] : ['accepted', 'partial', 'superseded'];
    if (settled.includes(file.status)) return;
    if (file.status !== 'held' || (as === 'accepted' && file.nameIsTaken)) return 'refused';
    if (as === 'ignored') file.status = 'ignored';
    else this.admit(file, true);
  }

  isBuiltOn(file) {
    return [...this.histories.values()].some((history) =>
      history.some((entry, at) => entry.file !== file && history[at - 1]?.file === file),
    );
  }

  backout(file) {
    if (file.status === 'backed-out') return;
    if (!['accepted', 'partial'].includes(file.status) || this.isBuiltOn(file)) return 'refused';
    for (const [key, history] of this.histories) {
      this.histories.set(
        key,
        history.filter((entry) => entry.file !== file),
      );
    }
    file.status = 'backed-out';
    this.afterBackout(file);
  }

  afterBackout(_file) {}
}

/** Adds a value to a set of reference rows or takes it away, and gives the SQL that does the same. */
export function toggle(known, value, table, column) {
  if (known.delete(value)) return `delete from ${table} where ${column} = '${value}'`;
  known.add(value);
  return `insert into ${table} (${column}) values ('${value}')`;
}
