import * as z from 'zod';
import { casesSchema } from '../src/authoring/cases/schema.ts';
import { actionSchema } from '../src/contract/action.ts';
import { dayTime } from '../src/contract/calendar.ts';
import { duration } from '../src/contract/duration.ts';
import { interfaceSchema } from '../src/contract/interface/schema.ts';
import { layoutFileSchema, layoutSchema } from '../src/contract/layout/schema.ts';
import { reportSchema } from '../src/contract/report.ts';
import { bytes, count, text } from '../src/contract/scalars.ts';
import { workspaceSchema } from '../src/contract/workspace.ts';
import { findingCodes } from '../src/finding/codes.ts';
import { contractReference } from './contract-reference.ts';

/** Draft 7 is the newest that the editors' YAML language server reads in full. */
const draft7 = (schema) => z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
const jsonSchema = (schema) => `${JSON.stringify(draft7(schema), null, 2)}\n`;

const contractsPage = () =>
  contractReference(
    [
      ['Layout', '`layouts/NAME.yaml` says [what a file looks like](layouts.md).', draft7(layoutSchema)],
      [
        'Interface',
        '`interfaces/NAME.yaml` [receives](receiving.md) files, [sends](sending.md) them, or both.',
        draft7(interfaceSchema),
      ],
      ['Action', '`actions/NAME.yaml` is a [named transaction](actions.md).', draft7(actionSchema)],
      ['Report', '`reports/NAME.yaml` is [queries with parameters](actions.md#reports).', draft7(reportSchema)],
      [
        'Workspace',
        '`waybill.yaml` holds whatever reaches [outside the workspace](commands.md#the-workspace).',
        draft7(workspaceSchema),
      ],
    ],
    {
      text: draft7(text),
      number: draft7(count),
      size: draft7(bytes),
      duration: draft7(duration),
      time: draft7(dayTime),
    },
  );

const findingsPage = `# Findings

<!-- Made by \`npm run generate\` from scripts/generated.ts and src/finding/codes.ts. -->

A finding is one fault in a file. An error counts against the file; a warning does not. A check goes on after the
first fault, and many faults of one kind fold into one finding with a count. Sensitive fields are masked.

With \`--json\`, each finding has these keys:

| Key | Meaning |
|---|---|
| \`severity\` | \`error\` or \`warning\` |
| \`code\` | One of the codes below. Codes are stable, so scripts can match on them; messages may change. |
| \`line\`, \`column\` | From 1. Null where the fault is the whole file's, such as its name. |
| \`record\`, \`field\` | The names that the layout gives them, or null |
| \`message\` | What is wrong |
| \`expected\`, \`found\`, \`cause\` | Present where they can be told |
| \`excerpt\` | The record's \`text\`, with the stretch at fault as \`from\` (counted from 0) and \`width\` |
| \`lookup\` | For an \`in\` rule, the \`table\` that lacks the row, and the \`column\` that should hold \`found\` |
| \`ordinal\` | The number of the record at fault, from 1. Absent where no one record can be blamed. |
| \`count\`, \`lastLine\` | How many faults the finding stands for and, if several, the line of the last |

## Codes

| Code | Meaning |
|---|---|
${Object.entries(findingCodes)
  .map(([code, meaning]) => `| \`${code}\` | ${meaning} |`)
  .join('\n')}
`;

/** Each generated file's path, with the text that it should have. */
export function generatedFiles() {
  return {
    'schemas/workspace.json': jsonSchema(workspaceSchema),
    'schemas/layout.json': jsonSchema(layoutFileSchema),
    'schemas/interface.json': jsonSchema(interfaceSchema),
    'schemas/action.json': jsonSchema(actionSchema.partial()),
    'schemas/report.json': jsonSchema(reportSchema.partial()),
    'schemas/cases.json': jsonSchema(casesSchema),
    'docs/contracts.md': contractsPage(),
    'docs/findings.md': findingsPage,
  };
}
