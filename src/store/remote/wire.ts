// Messages between a command and the service that holds its store.
import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';
import { Failure, type FailureKind } from '../../finding/failure.ts';
import { ConflictFailure, ConstraintFailure, SqlFailure, type Violation } from '../failures.ts';

/** The object that every connection starts with. Any other is known by the id of the call that gave it. */
export const ROOT = 0;

export interface Call {
  readonly id: number;
  readonly target: number;
  readonly method: string;
  readonly parameters: readonly unknown[];
  /** `keep` leaves the result with the service, as a target for later calls. `forget` lets go of this call's target. */
  readonly after?: 'keep' | 'forget';
}

export interface Reply {
  readonly id: number;
  readonly value?: unknown;
  readonly error?: Thrown;
}

interface Thrown {
  readonly message: string;
  readonly kind?: FailureKind;
  readonly violation?: Violation;
  readonly conflict: boolean;
  readonly sql?: { readonly missingTable?: string };
}

export function thrownOf(error: unknown): Thrown {
  return {
    message: error instanceof Error ? error.message : String(error),
    kind: error instanceof Failure ? error.kind : undefined,
    violation: error instanceof ConstraintFailure ? error.violation : undefined,
    conflict: error instanceof ConflictFailure,
    sql: error instanceof SqlFailure ? { missingTable: error.missingTable } : undefined,
  };
}

export function errorOf({ message, kind, violation, conflict, sql }: Thrown): Error {
  if (violation) return new ConstraintFailure(message, violation);
  if (conflict) return new ConflictFailure(message);
  if (sql) return new SqlFailure(message, sql.missingTable);
  return kind ? new Failure(kind, message) : new Error(message);
}

const HEADER = 4;

export function post(socket: Socket, message: Call | Reply): void {
  const body = serialize(message);
  const header = Buffer.allocUnsafe(HEADER);
  header.writeUInt32LE(body.length);
  socket.cork();
  socket.write(header);
  socket.write(body);
  socket.uncork();
}

export function onMessage<Message extends Call | Reply>(socket: Socket, take: (message: Message) => void): void {
  let length: number | undefined;
  socket.on('readable', () => {
    for (let bytes = socket.read(length ?? HEADER); bytes; bytes = socket.read(length ?? HEADER)) {
      // The last read before the end gives whatever is left.
      if (bytes.length < (length ?? HEADER)) return;
      if (length !== undefined) take(deserialize(bytes));
      length = length === undefined ? bytes.readUInt32LE() : undefined;
    }
  });
}
