import type { Field } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import { Fault, type FieldCodec, type Setting } from './field-type.ts';
import { holds } from './pairs.ts';

const BAD = new Fault('bad-flag');
const USUAL = [/^(y|yes|t|true|1)$/i, /^(n|no|f|false|0)$/i];

function spellings({ spelling }: Field, { charset }: Setting): Buffer[] | undefined {
  return spelling.flags.every((flag) => /^[!-~]{1,16}$/.test(flag))
    ? spelling.flags.map((flag) => charset.encode(flag)!)
    : undefined;
}

export const flagCodec: FieldCodec = {
  read(text, { spelling: { flags } }, { loose }) {
    let which = flags.indexOf(text);
    if (which < 0 && loose) which = flags.findIndex((flag) => flag.toLowerCase() === text.toLowerCase());
    if (which < 0 && loose && flags.every((flag, i) => USUAL[i]!.test(flag)))
      which = USUAL.findIndex((usual) => usual.test(text));
    return which < 0 ? BAD : which === 0;
  },
  spell: (value, { spelling }) => spelling.flags[value ? 0 : 1],
  expected: ({ spelling }) => spelling.flags.map((flag) => flag.trim() || 'a blank').join(' or '),
  window(field, width, setting): Code | undefined {
    const [yes, no] = spellings(field, setting) ?? [];
    if (yes?.length !== width || no?.length !== width) return undefined;
    return js`v = +${holds(js`p`, 0, yes)}; if ((v | +${holds(js`p`, 0, no)}) === 0) break fast;`;
  },
  scan(field, setting, limit): Code | undefined {
    const [yes, no] = spellings(field, setting) ?? [];
    if (!yes || !no) return undefined;
    return js`if (${holds(js`q`, 0, yes)}) { v = 1; q += ${yes.length}; } else if (${holds(js`q`, 0, no)}) { v = 0; q += ${no.length}; } else break fast;
      if (q > ${limit ?? js`q`}) break fast;`;
  },
  put({ spelling: { flags } }, _, width = 1): Code | undefined {
    if (width !== 1 || !flags.every((flag) => /^\w$/.test(flag))) return undefined;
    return js`out[o++] = v ? ${flags[0].charCodeAt(0)} : ${flags[1].charCodeAt(0)};`;
  },
};
