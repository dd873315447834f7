import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { CATALOGUE } from './attach.ts';
import { classify } from './errors.ts';

const MOST_IDLE = 8;

/** Most transactions are one short statement, and opening a connection for it costs about as much again. */
export class Connections {
  private readonly instance: DuckDBInstance;
  private readonly idle: DuckDBConnection[] = [];
  private closed = false;

  constructor(instance: DuckDBInstance) {
    this.instance = instance;
  }

  async open(): Promise<DuckDBConnection> {
    const connection = await this.instance.connect();
    await connection.run(`use ${CATALOGUE}`).catch((error: unknown) => {
      connection.closeSync();
      throw classify(error);
    });
    return connection;
  }

  async take(): Promise<DuckDBConnection> {
    return this.idle.pop() ?? this.open();
  }

  /** Only for one that is in no transaction, and is as it was when it was opened. */
  giveBack(connection: DuckDBConnection): void {
    if (this.closed || this.idle.length === MOST_IDLE) connection.closeSync();
    else this.idle.push(connection);
  }

  close(): void {
    this.closed = true;
    for (const connection of this.idle.splice(0)) connection.closeSync();
  }
}
