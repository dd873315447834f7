// DuckDB in the benchmark's own process, for work that is not timed.

export const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** The first row of the last statement, as a list. */
export async function duckdbRow(sql, database = ':memory:') {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const instance = await DuckDBInstance.create(database);
  const connection = await instance.connect();
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson()[0];
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
