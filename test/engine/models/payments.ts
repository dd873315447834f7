// Rules P6 to P8.
import { payments } from '../../examples/files.ts';
import { LedgerModel, toggle } from './ledger.ts';

export class PaymentsModel extends LedgerModel {
  example = ['polfs-sapads', 'sapads-payments'];
  claiming = ['accepted', 'superseded'];
  branches = new Set(['004925']);

  invent(pick) {
    const [day, sequence] = [pick(['04', '04', '05']), pick([1, 2, 3, 4, 5, 6])];
    const branches = pick([[], ['004925'], ['004925'], ['004925', '777777'], ['004925', '004925']]);
    const rows = branches.map((branch) => ({ branch, value: pick(['1.00', '2.50']) }));
    const [name, text] = payments(`200408${day}`, sequence, ...rows);
    return { name, text, rows, day, sequence };
  }

  mend = () => toggle(this.branches, '777777', 'branch', 'fad');

  judge(file, released) {
    const known = new Set(file.rows.map(({ branch }) => branch).filter((branch) => this.branches.has(branch)));
    if (known.size < file.rows.length) return 'rejected';
    const loaded = this.current(file.day)?.file;
    if (loaded?.sequence > file.sequence) {
      file.passedOverFor = loaded;
      return 'superseded';
    }
    if (file.rows.length === 0 && loaded?.rows.length > 0 && !released) return 'held';
    if (loaded) loaded.status = 'superseded';
    this.write(file.day, file, {});
    return 'accepted';
  }

  afterBackout(file) {
    const restored = this.current(file.day)?.file;
    if (restored) restored.status = 'accepted';
    for (const late of this.files.filter((other) => other.passedOverFor === file)) {
      Object.assign(late, { status: 'held', passedOverFor: undefined });
    }
  }

  tables() {
    const rows = this.standing().flatMap(({ file }) =>
      file.rows.map(({ branch, value }, at) => [`2004-08-${file.day}`, branch, value, file.id, at + 2]),
    );
    return [{ from: 'sapads_payment', columns: 'trading_date, branch, value, _file_id, _line', rows }];
  }
}
