// Chromium, pointed at a real `waybill serve`.
import { execFileSync } from 'node:child_process';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

/** Chromium without its windows and menus takes half the processor time. */
const FIND = 'command -v chromium-headless-shell || command -v chromium';

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync('sh', ['-c', FIND], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** The test fails if the page throws, opens a prompt, breaks its security policy or asks another address for anything. */
export async function open(browser: Browser, address: string): Promise<Page> {
  // The browser is far from the workspace, whose own times must be shown.
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    timezoneId: 'Asia/Tokyo',
    reducedMotion: 'reduce',
  });
  const page = await context.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(`a prompt: ${dialog.message()}`));
  page.on('console', (line) => line.text().includes('Content Security Policy') && faults.push(line.text()));
  page.on('request', (sent) => sent.url().startsWith(new URL(address).origin) || faults.push(sent.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address);
  return page;
}

/** Waits until the place holds the text, however it is laid out. */
export function shows(place: Locator, text: string | RegExp): Promise<void> {
  return expect.poll(async () => (await place.innerText()).replace(/\s+/g, ' '), { timeout: 30_000 }).toMatch(text);
}

export const press = (place: Page | Locator, name: string) => place.getByRole('button', { name, exact: true }).click();
export const follow = (place: Page | Locator, name: string | RegExp) =>
  place.getByRole('link', { name }).first().click();
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** Reads the open dialog's preview, gives a reason, and does the act. */
export async function confirm(page: Page, preview: string | RegExp, verb: string, reason: string): Promise<void> {
  const dialog = page.getByRole('dialog');
  await shows(dialog, preview);
  await dialog.getByLabel('Reason').fill(reason);
  await press(dialog, verb);
  await dialog.waitFor({ state: 'detached' });
}

/** What axe holds against the page as it stands, in each theme. Only contrast can differ in the second. */
export async function violations(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const found: string[] = [];
  for (const [colorScheme, options] of [
    ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
    ['light', {}],
  ]) {
    await page.emulateMedia({ colorScheme });
    const result = await page.evaluate((asked) => window.axe.run({ ...asked, resultTypes: ['violations'] }), options);
    found.push(...result.violations.map(({ id, nodes }) => `${colorScheme}: ${id}: ${nodes[0].html}`));
  }
  return found;
}
