import { type CaseResult, sideBySide } from './result.ts';

/** XML 1.0 cannot hold these even as references. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string, special = /[&<>\r]/g): string =>
  text.replace(FORBIDDEN, '\ufffd').replace(special, (character) => `&#${character.charCodeAt(0)};`);

const attributes = (values: Readonly<Record<string, string | number>>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value), /[&<>"\t\n\r]/g)}"`)
    .join('');

const totals = (name: string, cases: readonly CaseResult[]): string =>
  attributes({
    name,
    tests: cases.length,
    failures: cases.filter(({ passed }) => !passed).length,
    errors: 0,
    time: cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  });

function caseXml({ name, file, line, seconds, failures }: CaseResult): string {
  const start = `    <testcase${attributes({ name, classname: file, file, line, time: seconds.toFixed(3) })}`;
  if (failures.length === 0) return `${start}/>`;
  const text = failures.flatMap((failure) => [`${file}:${failure.line}: ${failure.subject}`, ...sideBySide(failure)]);
  const message = attributes({ message: failures.map(({ subject }) => subject).join('; ') });
  return `${start}>\n      <failure${message}>${escaped(text.join('\n'))}</failure>\n    </testcase>`;
}

/** One suite for each file of cases. */
export function junitXml(cases: readonly CaseResult[]): string {
  const suites = [...new Set(cases.map(({ file }) => file))].flatMap((file) => {
    const own = cases.filter((each) => each.file === file);
    return [`  <testsuite${totals(file, own)}>`, ...own.map(caseXml), '  </testsuite>'];
  });
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites${totals('waybill', cases)}>`, ...suites];
  return `${lines.join('\n')}\n</testsuites>\n`;
}
