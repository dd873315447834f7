// Imports and actions flag rows, and an outbox sends one message for each change.
import type { Partner } from '../partner.ts';
import { type Api, type Feed, MOST_WAITING, padded, tags } from './feed.ts';

const MOST_UNSENT = 12;
const EVENTS = { 'complete-job': 'DEL', 'cancel-job': 'CAN' };
const STATUSES = { 'complete-job': 'C', 'cancel-job': 'X' };
const all = (text: string, tag: string): string[] =>
  [...text.matchAll(new RegExp(`<${tag}>([^<]*)<`, 'g'))].map((match) => match[1]!);

/** What a message tells, as one line for each job. */
function told(text: string): string[] {
  const [type] = all(text, 'EVENT_TYPE');
  if (!text.trimEnd().endsWith('</OBS_XML>')) return ['half a message'];
  const details = { TRP: all(text, 'CUSTOMER_NAME'), OIT: all(text, 'LATITUDE').map(Number) }[type!];
  return all(text, 'ORDER_ID').map((job, at) => [type, job, ...(details ? [details[at]] : [])].join(' '));
}

export function epod(partner: Partner, dice): Feed {
  const jobs = new Map<string, { load: string; place: number; customer: string; status: string }>();
  const news: string[] = [];
  /** `start-job` cannot be asked again, so one whose reply was lost may have happened once or not at all. */
  const doubtful = new Set<string>();
  let closing: { action: string; job: string } | undefined;
  let [count, starts] = [0, 0];
  const heard = (): string[] => partner.from('outbox').flatMap(({ text }) => told(text));
  const act = (api: Api, action: string, ...values: string[]) =>
    api(`actions/${action}`, { values: ['site=LF1', ...values] });

  function loadOf(load: string, isBad: boolean): string {
    const stops = dice.many(dice.between(1, 2), (at) => {
      const [job, customer] = [`${load}J${at}`, dice.text('abcdefgh', 8)];
      if (isBad) return tags({ JOB: tags({ CUSTOMER_NAME: customer }) });
      jobs.set(job, { load, place: at + 1, customer, status: 'P' });
      news.push(`TRP ${job} ${customer}`);
      return tags({ JOB: tags({ JOB_ID: job, CUSTOMER_NAME: customer }) });
    });
    return tags({ LOAD: tags({ LOAD_ID: load }) + stops.join('') });
  }

  async function start(api: Api, job: string): Promise<void> {
    const latitude = ++starts / 100;
    const line = `OIT ${job} ${latitude}`;
    doubtful.add(line);
    if ((await act(api, 'start-job', `job=${job}`, `latitude=${latitude}`, 'longitude=0')).status !== 200) return;
    doubtful.delete(line);
    news.push(line);
  }

  async function close(api: Api): Promise<void> {
    const { action, job } = closing!;
    const { status, body } = await act(api, action, `job=${job}`);
    if (status !== 200 && !body.error.message.includes('is closed')) return;
    jobs.get(job)!.status = STATUSES[action];
    news.push(`${EVENTS[action]} ${job}`);
    closing = undefined;
  }

  return {
    async more() {
      const { waiting, gone } = await partner.look('epod');
      if (waiting.length > MOST_WAITING || news.length - heard().length > MOST_UNSENT) return;
      await partner.perhapsRepeat(dice, gone);
      const isBad = dice.oneIn(8);
      const name = `import_${padded(++count, 4)}.xml`;
      // The archive keeps sixteen or more files that are made together as one.
      const loads = dice.many(dice.oneIn(10) ? 17 : dice.between(1, 3), (at) => loadOf(`L${count}-${at}`, isBad));
      const text = tags({ EPOD_IMPORT: tags({ SITE_ID: 'LF1' }) + loads.join('\n') });
      await partner.give({
        place: 'epod',
        name,
        text,
        outcomes: { 'epod-import': { status: isBad ? 'rejected' : 'accepted' } },
      });
    },
    async ask(api, isEnding) {
      if (closing) return close(api);
      const known = heard().flatMap((line) => (line.startsWith('TRP') ? [line.split(' ')[1]!] : []));
      const job = dice.pick(known.filter((id) => jobs.get(id)?.status === 'P'));
      if (isEnding || !job) return;
      if (dice.oneIn(2)) return start(api, job);
      closing = { action: dice.pick(Object.keys(EVENTS)), job };
      await close(api);
    },
    async busy() {
      const { waiting } = await partner.look('epod');
      const lines = new Set(heard());
      const unimported = (line: string): boolean =>
        waiting.some(({ text }) => text.includes(`>${line.split(' ')[1]}<`));
      const isOwed = closing || news.some((line) => !lines.has(line) && !unimported(line));
      return [waiting.length > 0 && 'epod-import', isOwed && 'epod-ttm'].filter(Boolean);
    },
    expectations() {
      const happened = [...news, ...[...doubtful].filter((line) => heard().includes(line))];
      const flagOf = (status: string): string => (status === 'P' ? 'N' : 'Y');
      return [
        { what: "TTM's messages", expected: happened, found: heard() },
        {
          what: 'epod_job',
          expected: [...jobs].map(([job, { load, place, customer, status }]) =>
            [job, load, place, customer, status, flagOf(status)].join('|'),
          ),
          found: 'select job_id, load_id, sequence, customer_name, status, xfer_flag from epod_job',
        },
        {
          what: 'epod_user_audit',
          expected: happened.filter((line) => line.startsWith('OIT')).map((line) => `${line}|Y`),
          found: `select 'OIT ' || job_id || ' ' || rtrim(rtrim(cast(latitude as text), '0'), '.'), xfer_flag from epod_user_audit`,
        },
      ];
    },
  };
}
