// Reads a store with its own driver, once Waybill has stopped.
export type Query = (sql: string) => Promise<string[][]>;

const asText = (rows: unknown[][]): string[][] => rows.map((row) => row.map(String));

export async function reading<T>(address: string, work: (query: Query) => Promise<T>): Promise<T> {
  if (address.startsWith('postgres:')) {
    const client = new (await import('pg')).default.Client(address);
    await client.connect();
    return work(async (text) => asText((await client.query({ text, rowMode: 'array' })).rows)).finally(() =>
      client.end(),
    );
  }
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  try {
    await connection.run(`attach '${address}' as store (read_only); use store`);
    return await work(async (sql) => asText((await connection.runAndReadAll(sql)).getRows()));
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
