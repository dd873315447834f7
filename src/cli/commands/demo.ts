import { type Demo, demo } from '../../service/demo/demo.ts';
import { command } from '../command.ts';
import { jsonLine } from '../terminal/json.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { wrapped } from '../terminal/width.ts';
import { drawDays } from './status.ts';

const WIDEST = 100;

function drawExercises({ exercises }: Demo, { width }: Screen): Line[] {
  return exercises.flatMap(({ title, workspace, problem, remedy }, at) => [
    [styled(`${at + 1}. ${title}`, 'bold'), `, in ${workspace}`],
    ...wrapped(`${problem} ${remedy}`, Math.min(width, WIDEST) - 3).map((line) => `   ${line}`),
  ]);
}

function drawEnd({ link, directory, temporary }: Demo): Line[] {
  if (link === null)
    return [
      temporary ? 'The workspaces were temporary. Name a folder to keep them.' : `The workspaces are in ${directory}`,
      'Without --exit, the demo goes on to serve them in the console.',
    ];
  return [
    `The workspaces are in ${directory}`,
    `Their services are running. Ctrl-C stops them${temporary ? ' and removes that folder' : ''}.`,
    '',
    [styled('The console is at ', 'bold'), styled(link, 'cyan')],
  ];
}

function draw(result: Demo, screen: Screen): Line[] {
  const days = result.workspaces.flatMap(({ status }) => status.interfaces);
  return [
    '',
    ...drawDays(days, screen),
    '',
    'To put right in the console:',
    ...drawExercises(result, screen),
    '',
    ...drawEnd(result),
  ];
}

export const demoCommand = command({
  operation: demo,
  positional: ['dir'],
  examples: ['waybill demo', 'waybill demo week --port 8080', 'waybill demo --exit --json'],
  async *pages(result, screen, json) {
    const { stopped, ...summary } = result;
    yield json ? [jsonLine(summary)] : draw(result, screen);
    await stopped;
  },
});
