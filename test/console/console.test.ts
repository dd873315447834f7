import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { addUser } from '../../src/operations/access/accounts.ts';
import { perform } from '../../src/operations/operation.ts';
import { outboundWorkspace } from '../deliver/support.ts';
import { CARDS, cardFiles, cardText } from '../server/served.ts';
import { startService } from '../support/service.ts';
import { freshFolder } from '../support/stores.ts';
import { root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { card, confirm, follow, launch, open, press, shows, violations } from './browser.ts';

const NOW = '2027-03-03T07:01:00Z';
const NIGHT = { now: '2027-03-03T03:40:00Z' };
const MARKUP = '<img src=x onerror=alert(1)>';

// A browser on a busy machine is slow, and each wait has its own limit.
vi.setConfig({ testTimeout: 300_000 });

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

async function serve(space) {
  await space.release();
  return startService(space.directory, space.environment, ['--now', NOW]);
}

const payments = (day, ...branches) =>
  [
    `PAYHRPOLFS${day}pf${day}001.pay`,
    ...branches.map((branch) => `PAYCR${day}${branch}490810282230.10`),
    `PAYTR${String(branches.length + 2).padStart(10, '0')}\n`,
  ].join('\n');

/** Monday's file is in. Tuesday's came in the night, with a branch that nobody has added. */
async function sapads(name, role) {
  const space = await workspaceWith('duckdb', {}, 'polfs-sapads');
  rmSync(join(space.directory, 'interfaces/polfs-payments.yaml'));
  await space.loadOne('sapads-payments', 'pf20270301001.pay', payments('20270301', '004925'), {
    now: '2027-03-02T03:10:00Z',
  });
  await space.loadOne('sapads-payments', 'pf20270302001.pay', payments('20270302', '004925', '731904'), NIGHT);
  return { space, user: await space.inContext({}, (context) => perform(addUser, { name, role }, context)) };
}

async function signIn(page: Page, { name, password }) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(password);
  await press(page, 'Sign in');
}

const main = (page: Page) => page.getByRole('main');
const menu = (page: Page) => page.getByRole('navigation', { name: 'Pages' });
const day = (page: Page, name: string) => page.getByRole('listitem', { name, exact: true });

async function download(page: Page, name: string): Promise<string> {
  const href = await page.getByRole('link', { name }).first().getAttribute('href');
  return page.evaluate(async (address) => (await fetch(address)).text(), href);
}

test('an operator cures a red interface, sees it turn green, and backs the file out again', async () => {
  const { space, user: operator } = await sapads('night-desk', 'operator');
  const { url, link } = await serve(space);
  const [page, wall] = [await open(browser, url), await open(browser, link)];
  await signIn(page, { ...operator, password: 'not the password' });
  await shows(page.getByRole('alert'), /password/);
  await signIn(page, operator);

  await shows(main(page), '1 interface needs a person');
  await shows(day(wall, 'sapads-payments'), /Rejected 0 of 1 file Due 08:00 5\d min left/);
  await follow(card(page, 'Needs a person'), 'Open file');
  await shows(card(page, 'Findings'), 'Line 3 Branch 731904 is not known');
  await shows(card(page, 'Records'), /4 read = 0 loaded \+ 4 rejected \+ 0 ignored/);
  await shows(card(page, 'Totals'), 'record_count 4 4 Agrees');
  await shows(card(page, 'Chosen record'), /Line 3: content.* branch col 14 731904/);
  expect(await card(page, 'Chosen record').locator('mark').allInnerTexts()).toEqual(['731904']);
  expect(await download(page, 'Original')).toBe(payments('20270302', '004925', '731904'));
  expect(await download(page, 'Rejection report')).toContain('Branch 731904 is not known');

  await press(page, 'Add 731904 to Branches');
  await confirm(page, 'branch: 1 row added', 'Add row', 'Opened on Monday');
  await press(page, 'Replay');
  await shows(card(page, 'Preview'), /Rejected becomes Accepted.* sapads_payment: 2 rows added/);
  expect(await space.rows('select count(*) from sapads_payment')).toEqual([[1]]);
  await confirm(page, 'Accepted', 'Replay', 'The branch is added');
  await shows(card(page, 'Timeline'), /Accepted .*replay by night-desk.* The branch is added/);
  await shows(main(wall), 'Everything is in');
  await shows(day(wall, 'sapads-payments'), 'Done 1 of 1 file');

  await follow(card(page, 'Details'), 'Reconciliation');
  await shows(card(page, 'sapads-payments › content'), /Balanced.* 2 4,460\.20/);
  await page.goBack();
  await press(page, 'Back out');
  await confirm(page, 'sapads_payment: 2 rows taken out', 'Back out', 'POLFS will send it again');
  await shows(day(wall, 'sapads-payments'), '0 of 1 file');
  expect(await space.rows('select count(*) from sapads_payment')).toEqual([[1]]);

  const emptied = payments('20270301').replace('001.pay', '002.pay');
  await space.loadOne('sapads-payments', 'pf20270301002.pay', emptied, { now: NOW });
  await follow(menu(page), 'Files');
  await follow(main(page), 'pf20270301002.pay');
  await shows(card(page, 'Findings'), 'would remove the 1 payments');
  await press(page, 'Ignore');
  await confirm(page, 'Held becomes Ignored', 'Ignore', 'It was sent empty by mistake');
  await shows(main(page), 'It was set aside');
  await space.loadOne('sapads-payments', 'pf20270301003.pay', emptied.replace('002.pay', '003.pay'), { now: NOW });
  await follow(menu(page), 'Files');
  await follow(main(page), 'pf20270301003.pay');
  await press(page, 'Accept');
  await confirm(page, /Held becomes Accepted.* sapads_payment: 1 row removed/, 'Accept', 'Monday had no payments');
  await shows(card(page, 'Timeline'), /Accepted .*resolve by night-desk.* Monday had no payments/);
  expect(await space.rows('select count(*) from sapads_payment')).toEqual([[0]]);

  await follow(menu(page), 'Audit trail');
  await shows(main(page), /night-desk backout .*POLFS will send it again.* night-desk replay .*Opened on Monday/);
  expect(await download(page, 'Export CSV')).toContain('The branch is added');
  await press(page, 'Change your password');
  await page.getByLabel('Present password').fill(operator.password);
  await page.getByLabel('New password').fill('one that only I know');
  await press(page, 'Change it');
  await page.getByText('Your password is changed').waitFor();
  await press(page, 'Sign out');
  await shows(main(page), 'Sign in');
  expect(await page.evaluate(async () => (await fetch('api/files')).status)).toBe(401);
  await signIn(page, { ...operator, password: 'one that only I know' });
  await shows(main(page), 'Audit trail');
});

test('every page suits a keyboard, a phone and axe, shows markup as text, and offers a viewer no act', async () => {
  const { space, user: viewer } = await sapads('auditor', 'viewer');
  await space.loadOne('sapads-payments', `${MARKUP}.pay`, `${MARKUP}\n`, NIGHT);
  await space.loadOne('sapads-payments', 'pf20270302002.pay', `${payments('20270302', '004925')}${MARKUP}\n`, NIGHT);
  const service = await serve(space);
  const page = await open(browser, service.link);

  const pages = [
    ['', `${MARKUP}.pay`],
    ['alerts', 'Branch 731904 is not known'],
    ['files', `${MARKUP}.pay Rejected`],
    ['files/4', /Findings.*<img src=x onerror=alert\(1\)>.*Record inspector.*<img src=x onerror=alert\(1\)>/],
    ['history', /1 Mar Done 3 records 2 Mar Rejected.*Volume.*Arrival time/],
    ['reconciliation?date=2027-03-01', '2,230.10'],
    ['search?text=004925&everywhere=true', 'pf20270301001.pay, line 2'],
    ['reports', 'Weekly'],
    ['reports/weekly-planning', '2,230.10'],
    ['tables', 'Branches'],
    ['tables/payment_item', 'Rows 1 to 50'],
    ['actions', 'No actions'],
    ['audit', 'auditor'],
    ['files/99', 'This could not be shown'],
    ['try', 'Drop a file here'],
  ];
  for (const [path, text] of pages) {
    await page.goto(`${service.url}#/${path}`);
    await shows(main(page), text);
    expect.soft([path, await violations(page), await main(page).locator('img').count()]).toEqual([path, [], 0]);
  }
  const tried = {
    name: 'pf20270303001.pay',
    mimeType: 'text/plain',
    buffer: Buffer.from(payments('20270303', '555555')),
  };
  await page.locator('input[type=file]').setInputFiles(tried);
  await shows(card(page, tried.name), /Would be Rejected.* Line 2 Branch 555555 is not known/);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], 'pf20270304001.pay'));
      return dragged;
    },
    payments('20270304', '004925'),
  );
  await card(page, 'Drop files').dispatchEvent('drop', { dataTransfer });
  await shows(card(page, 'pf20270304001.pay'), 'Would be Accepted');
  expect(await space.statuses()).toHaveLength(4);

  await page.keyboard.press('/');
  await page.keyboard.type('pf20270302001\n');
  await shows(card(page, 'Files'), 'pf20270302001.pay');
  await tabTo(page, 'pf20270302001.pay');
  await page.keyboard.press('Enter');
  await shows(card(page, 'Chosen record'), 'Line 3');
  await tabTo(page, 'Replay');
  await page.keyboard.press('Enter');
  await shows(card(page, 'Preview'), 'Branch 731904 is not known');
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press('Escape');
  expect(await focused(page)).toBe('Replay');
  await tabTo(page, 'Go to line');
  await page.keyboard.type('2\n');
  await shows(card(page, 'Chosen record'), 'Line 2: content');
  await tabTo(page, 'PAYCR');
  await page.keyboard.press('ArrowUp');
  await shows(card(page, 'Chosen record'), 'Line 1: header');

  const phone = await open(browser, service.url);
  await phone.setViewportSize({ width: 375, height: 700 });
  await shows(main(phone), 'Sign in');
  expect(await violations(phone)).toEqual([]);
  await signIn(phone, viewer);
  await shows(day(phone, 'sapads-payments'), 'Rejected');
  const verdict = await phone.getByRole('heading', { name: 'needs a person' }).first().boundingBox();
  expect([verdict.y < 350, await phone.evaluate(() => document.documentElement.scrollWidth)]).toEqual([true, 375]);
  const acts = phone.getByRole('button', { name: /Run|Pause|Dismiss|Replay|Add/ });
  expect(await acts.count()).toBe(0);
  await press(phone, 'Menu');
  expect(await menu(phone).innerText()).not.toMatch(/Actions|Try a file/);
  await follow(phone, 'pf20270302001.pay');
  await shows(card(phone, 'Findings'), 'Branch 731904 is not known');
  expect(await acts.count()).toBe(0);

  await page.goto(`${service.url}#/alerts`);
  await press(page, 'Dismiss A1');
  await confirm(page, 'The alert would close', 'Dismiss', 'They are sending it again');
  await follow(main(page), 'Closed');
  await shows(main(page), /Dismissed by .*They are sending it again/);
  await service.stop();
  await shows(main(page), 'Waybill cannot be reached');
});

const focused = (page: Page) =>
  page.evaluate(() => document.activeElement.getAttribute('aria-label') ?? document.activeElement.textContent);

async function tabTo(page: Page, text: string): Promise<void> {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press('Tab');
    if ((await focused(page)).includes(text)) return;
  }
  throw new Error(`Tab never reached ${text}`);
}

const sample = (example, name) => readFileSync(join(root, 'examples', example, 'samples', name), 'utf8');

test('a description that was autogenerated is edited', async () => {
  const space = await workspaceWith('duckdb', {}, 'bankbi');
  await space.load(
    'bankbi',
    Object.fromEntries(['companies.csv', 'measures_f1.csv'].map((name) => [name, sample('bankbi', name)])),
  );
  const page = await open(browser, (await serve(space)).link);
  await follow(menu(page), 'Tables');
  await follow(main(page), 'Branches');
  await page.getByLabel('Find').fill('003');
  await shows(main(page), /003 \*\* autogenerated.* Rows 1 to 1 of 1/);
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Description').fill('Temple Meads');
  await press(page, 'Preview');
  await confirm(page, /Description: \*\* autogenerated.* becomes Temple Meads/, 'Save', 'Finance named it');
  await shows(main(page), '003 Temple Meads');
  expect(await space.rows(`select description from dim_branch where branch_code = '003'`)).toEqual([['Temple Meads']]);

  await follow(menu(page), 'Reports');
  await follow(main(page), 'Codes that need a description');
  await shows(main(page), 'CC10');
  expect(await download(page, 'CSV')).toMatch(/CC10/);
  expect(await download(page, 'CSV')).not.toMatch(/\b003\b/);
  expect(await download(page, 'Export xlsx')).toMatch(/^PK/);
});

test('an action moves a job, and the message that it causes is sent and can be redelivered', async () => {
  const space = await workspaceWith('postgres', {}, 'epod-ttm');
  await space.loadOne('epod-import', 'import_0001.xml', sample('epod-ttm', 'import_0001.xml'), NIGHT);
  await space.run('run', NIGHT);
  const before = (await space.statuses()).length;
  const page = await open(browser, (await serve(space)).link);
  await press(page, 'Pause epod-ttm');
  await confirm(page, 'Nothing would be collected or sent', 'Pause', 'TTM is down');
  await shows(day(page, 'epod-ttm'), 'TTM is down');

  await follow(menu(page), 'Actions');
  await page.getByRole('button', { name: 'Move job' }).click();
  for (const [label, value] of Object.entries({ Site: 'LF1', Job: 'J1', 'To load': 'L9' }))
    await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value);
  await press(page, 'Preview');
  await shows(page.getByRole('dialog'), 'Site LF1 has no load L9');
  expect(await violations(page)).toEqual([]);
  await page.getByLabel('To load').fill('L2');
  await press(page, 'Preview');
  await confirm(page, 'epod_job: 1 row updated', 'Move job', 'The van is full');
  expect(await space.rows(`select load_id from epod_job where job_id = 'J1'`)).toEqual([['L2']]);
  expect(await space.statuses()).toHaveLength(before);

  await follow(menu(page), 'Today');
  await press(page, 'Resume epod-ttm');
  await confirm(page, 'catch up', 'Resume', 'TTM is back');
  await expect
    .poll(async () => (await space.statuses()).slice(before), { timeout: 30_000 })
    .toEqual(['delivered', 'delivered']);
  await press(page, 'Send epod-ttm');
  await shows(card(page, 'Preview'), 'No file would be collected or sent');
  await press(page, 'Close');
  await follow(card(page, 'Latest files'), /EPOD_/);
  await shows(card(page, 'Delivery attempts'), 'outbox Delivered');
  await press(page, 'Redeliver');
  await confirm(page, /Delivered|Pending/, 'Redeliver', 'TTM lost it');
  await shows(card(page, 'Timeline'), 'TTM lost it');
});

test('files in doubt after a restore are settled or cancelled, and a viewer sees no card', async () => {
  const [lost, backup] = [await outboundWorkspace('postgres', { url: 'outbox' }, cardFiles), freshFolder()];
  const cards = cardText(['A001', 'Ann', CARDS[0], '1.50'], ['A002', 'Bo', `${CARDS[1].slice(0, -1)}x`, '2.00']);
  await lost.loadOne('cards', 'cards20270302.txt', cards, NIGHT);
  await lost.queue({ 'arrived.txt': 'a', 'unwanted.txt': 'b' }, NIGHT);
  await lost.run('backup', { folder: backup });
  const space = await outboundWorkspace('postgres', { url: 'outbox' }, cardFiles);
  await space.run('restore', { backup });
  const viewer = await space.inContext({}, (context) => perform(addUser, { name: 'auditor', role: 'viewer' }, context));
  const { url, link } = await serve(space);

  const page = await open(browser, link);
  await follow(day(page, 'out'), 'arrived.txt');
  await shows(main(page), 'It may or may not have been delivered');
  await press(page, 'Mark as delivered');
  await confirm(page, 'Unknown becomes Delivered', 'Mark as delivered', 'They have it');
  await follow(menu(page), 'Files');
  await follow(main(page), 'unwanted.txt');
  await press(page, 'Deliver again');
  await confirm(page, 'Unknown becomes Pending', 'Deliver again', 'They never had it');
  await press(page, 'Cancel delivery');
  await confirm(page, 'Pending becomes Ignored', 'Cancel delivery', 'Nor do they want it');
  await shows(card(page, 'Timeline'), /They never had it.* Ignored .*Nor do they want it/);
  await shows(main(page), 'Its delivery was cancelled');
  expect(await space.statuses()).toEqual(['partial', 'delivered', 'ignored']);
  await page.goto(`${url}#/files/1`);
  await shows(card(page, 'Record inspector'), CARDS[0]);

  await press(page, 'Sign out');
  await signIn(page, viewer);
  await shows(card(page, 'Record inspector'), /sensitive values are masked.*PA001Ann \*{16}0001\.50/);
  const seen = [await page.content(), await download(page, 'Original')];
  await page.goto(`${url}#/search?text=A001`);
  await shows(card(page, 'card_payment'), 'A001 Ann *** 1.50');
  expect([...seen, await page.content()].join()).not.toContain(CARDS[0].slice(0, 8));
});
