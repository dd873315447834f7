// The results that concern days and alerts, as the OpenAPI document gives them.
import * as z from 'zod';
import { count, text } from './files.ts';

const alert = z.object({
  id: z.string().describe('such as A12'),
  kind: z.string(),
  interface: text,
  business_date: text,
  message: z.string(),
  file_id: count.nullable(),
  raised_at: z.string(),
  closed_at: text,
  dismissed: z.object({ by: z.string(), reason: text }).nullable(),
});
const notice = z.object({ channel: z.string(), event: z.string(), status: z.string(), attempts: count, error: text });

export const alertsResult = z.object({
  alerts: z.array(alert.extend({ notices: z.array(notice) })),
  more: z.boolean().describe("if so, give the first one's id as `before` for the older ones"),
});

const day = z.object({
  business_date: z.string(),
  state: z.string().describe('such as done, due, at-risk, missing or rejected'),
  holiday: z.boolean(),
  deadline: text,
  files: count,
  arrived: count,
  expected: count,
  records: count,
  last_arrival: text,
  late: z.boolean(),
  usual_records: z.number().nullable(),
  unusual: z.enum(['small', 'large']).nullable(),
  troubled: z.array(z.object({ id: count, name: z.string(), status: z.string() })),
});
const about = z.object({
  interface: z.string(),
  direction: z.enum(['inbound', 'outbound']),
  time_zone: z.string(),
  paused: z.object({ actor: z.string(), reason: text, since: z.string() }).nullable(),
});
const survey = z.object({ now: z.string(), broken: z.array(z.object({ interface: z.string(), message: z.string() })) });

export const statusResult = survey.extend({
  date: text,
  interfaces: z.array(about.extend(day.shape)),
  alerts: z.array(alert),
  open_alerts: count,
});
export const daysResult = survey.extend({
  from: z.string(),
  to: z.string(),
  interfaces: z.array(about.extend({ days: z.array(day) })),
});
