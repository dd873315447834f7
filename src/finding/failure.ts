/** Why a command could not do its work: it refused, it was asked wrongly, or something outside broke. */
export type FailureKind = 'refused' | 'usage' | 'outside';

/** An error whose message is written for the user, and is shown without a stack. */
export class Failure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** What was asked for by name or number does not exist. */
export class NotFound extends Failure {
  constructor(message: string) {
    super('usage', message);
  }
}

/** The caller's role is too low for what was asked. */
export class NotAllowed extends Failure {
  constructor(message: string) {
    super('refused', message);
  }
}

/** A mistake in a contract. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
  /** The text of that line, for drawing. */
  readonly source: string;
}

export class ContractFailure extends Failure {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super('usage', problems.map((p) => `${p.file}:${p.line}:${p.column}: ${p.message}`).join('\n'));
    this.problems = problems;
  }
}
