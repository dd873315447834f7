import { join } from 'node:path';
import { Records } from './records.mjs';

const DAY = 86_400_000;
/** `sub_file_seq` has four digits. */
const MOST_SUB_FILES = 9999;
const OUTLETS = 17_500;

/** One file: its header, sub-files of one outlet each, and its trailer. */
export function writeFile({ kind, records, out, extension, date, number, random }) {
  const dayOfYear = (Date.parse(date) - Date.parse(date.slice(0, 4))) / DAY + 1;
  const name = `W_${String(dayOfYear).padStart(3, '0')}${String(number).padStart(3, '0')}`;
  const day = { digits: date.replaceAll('-', ''), week: Math.min(Math.ceil(dayOfYear / 7), 52), ofWeek: dayOfYear % 7 };
  const written = `${day.digits}20${random(10, 59)}${random(10, 59)}`;
  const file = new Records(join(out, `${name}.${extension}`));
  file.start('TFH').text(kind.fileType, 5).number(50, 4).text(name).text(written).text('NOR').end();
  let subFiles = 0;
  let total = 0;
  for (let left = records; left > 0; ) {
    const count = Math.min(left, Math.max(random(...kind.subFileSizes), Math.ceil(left / (MOST_SUB_FILES - subFiles))));
    const unit = 100 + random(0, OUTLETS - 1);
    const outlet = { unit, version: 1 + (unit % 30) };
    const begin = (type) => file.start(type).number(outlet.unit, 10).number(outlet.version, 5);
    begin('SFH').text(kind.subFileType, 5).number(++subFiles, 4).text(written).end();
    const sum = kind.writeDetails({ begin, count, outlet, day, random });
    begin('SFT').text(written).number(count, 8).money(sum, 15).end();
    total += sum;
    left -= count;
  }
  file.start('TFT').text(written).number(subFiles, 6).money(total, 15).end();
  file.close();
  return { bytes: file.size, records: file.counts, total };
}
