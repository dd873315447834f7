import { relative, sep } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { ContractFailure, type Failure, type FailureKind, NotAllowed, NotFound } from '../finding/failure.ts';
import { asFailure } from '../operations/system-failure.ts';
import { packagePath } from '../workspace/package.ts';

/** A request that is turned away before any operation runs. */
export class Refusal extends HTTPException {
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: ContentfulStatusCode, message: string, headers: Record<string, string> = {}) {
    super(status, { message });
    this.headers = headers;
  }
}

const statuses: Readonly<Record<FailureKind, number>> = { usage: 400, refused: 409, outside: 503 };

function statusOf(failure: Failure): number {
  if (failure instanceof NotFound) return 404;
  return failure instanceof NotAllowed ? 403 : statuses[failure.kind];
}

/** Gives paths from the workspace, or for an upload only its name, so that none says where the server keeps things. */
export function withoutPaths(text: string, workspace: string): string {
  const inside = (folder: string): string => `(?<![\\w./-])${folder.replace(/[^\w/]/g, '\\$&')}`;
  const folders = [workspace, relative('.', workspace), packagePath()].filter((folder) => /[^./\\]/.test(folder));
  const prefixes = folders.map((folder) => inside(folder + sep));
  return text
    .replace(/[^\s"'`(]*[/\\]waybill-[^/\\\s]*@\d+@\w{6}[/\\](upload-\d+[/\\])?/g, '')
    .replace(new RegExp(prefixes.join('|'), 'g'), '')
    .replace(new RegExp(`${inside(workspace)}(?![\\w-])`, 'g'), 'the workspace');
}

/** The response to an error, and whether it is a fault in Waybill itself. */
export function answerTo(error: unknown, workspace: string): [Response, unexpected: boolean] {
  const answer = (status: number, kind: FailureKind, message: string, more = {}): Response =>
    Response.json(
      { error: { kind, message: withoutPaths(message, workspace), ...more } },
      { status, headers: error instanceof Refusal ? error.headers : {} },
    );
  if (error instanceof HTTPException)
    return [answer(error.status, [401, 403, 429].includes(error.status) ? 'refused' : 'usage', error.message), false];
  const failure = asFailure(error);
  if (!failure) return [answer(500, 'outside', "this is a fault in Waybill itself; the server's log has more"), true];
  if (failure instanceof ContractFailure) {
    const problems = failure.problems.map((problem) => ({ ...problem, file: withoutPaths(problem.file, workspace) }));
    return [answer(400, 'usage', failure.message, { problems }), false];
  }
  return [answer(statusOf(failure), failure.kind, failure.message), false];
}
