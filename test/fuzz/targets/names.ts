// A name that fits its template is the name that its values are written as.
import { readFileName, spellFileName } from '../../../src/codec/file-name.ts';
import { agree } from '../agree.ts';
import type { Target } from '../case.ts';
import { mutate } from '../mutate.ts';
import { sampleOf } from './samples.ts';

export const names: Target = async (dice) => {
  let sample = await sampleOf(dice);
  while (!sample.layout.fileName) sample = await sampleOf(dice);
  const { fileName: template } = sample.layout;
  async function check(bytes) {
    const name = bytes.toString();
    const { file, finding } = readFileName(sample.layout, name);
    if (finding) return false;
    const spelt = spellFileName(template, new Map(Object.entries(file).map(([key, { value }]) => [key, value])));
    // What a `*` stood for is not kept, and a name with a slash or a control character is never written.
    if (!template.text.includes('*') && !/[/\\\p{Cc}]/u.test(name))
      agree('its values spell another name', String(spelt).toLowerCase(), name.toLowerCase());
    return true;
  }
  return { about: template.text, bytes: mutate(dice, sample.name).subarray(0, 255), check };
};
