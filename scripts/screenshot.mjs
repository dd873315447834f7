// Retakes docs/console.png from the real demo. It needs Chromium, and `npm run build` first.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const A_MORNING = '2027-03-09T07:05:00Z';

const words = ['dist/main.cjs', 'demo', '--json', '--port', '0', '--now', A_MORNING];
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const demo = spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'inherit'] });
try {
  const [line] = await Promise.race([once(createInterface(demo.stdout), 'line'), once(demo, 'close')]);
  const { link } = JSON.parse(line) ?? {};
  if (!link) throw new Error(`The demo did not start: ${line}`);
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1400, height: 1240 }, colorScheme: 'light' });
  page.setDefaultTimeout(120_000);
  await page.goto(link);
  await page
    .getByText(/needs? a person/)
    .first()
    .waitFor();
  await page.screenshot({ path: 'docs/console.png' });
  await browser.close();
} finally {
  demo.kill();
}
