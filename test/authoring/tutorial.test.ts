import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, root, shell } from '../support/waybill.ts';

test("the tutorial's own commands and files give the output that it shows", () => {
  const page = readFileSync(join(root, 'docs', 'tutorial.md'), 'utf8');
  const blocks = [...page.matchAll(/^```(\w+) ?(.*)\n([\s\S]*?)^```$/gm)];
  let cwd = folderWith();
  let printed = '';
  let shown = 0;
  for (const [, language, note, body] of blocks) {
    const lines = body.trimEnd().split('\n');
    if (note.startsWith('file=')) {
      const path = join(cwd, note.slice('file='.length));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, body);
    } else if (note === 'output') {
      for (const line of lines) expect(printed).toContain(line);
      shown++;
    } else {
      expect(language).toBe('sh');
      for (const line of lines) {
        if (line.startsWith('cd ')) {
          cwd = join(cwd, line.slice(3));
          continue;
        }
        const { status, stdout, stderr } = shell(line, { cwd });
        expect(status, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
        printed = stdout;
      }
    }
  }
  expect(shown).toBe(4);
});
