// Names the steps of Waybill's work from the calls that it makes. What an idle pass does has no name.
const TEMPORARY = /\.tmp$/i;
const EXAMPLE_TABLE = /^\w[\w ]* (\w+\.)?(mi|dim|fact|sch|po|epod|sapads|polfs)_/;

/** `call` is read, write, rename or remove, of a file on any kind of endpoint. */
function endpointStep(call, path) {
  if (path.includes('.waybill-')) return 'deliver: clear the note of a link';
  if (!TEMPORARY.test(path)) return call === 'read' ? 'collect: download' : 'collect: dispose of the source';
  return { write: 'deliver: upload', rename: 'deliver: publish', remove: 'deliver: remove the draft' }[call];
}

function fileStep(call, path) {
  if (path.includes('/archive/incoming/')) return { write: 'archive: write', rename: 'archive: rename' }[call];
  return path.includes('/places/') ? endpointStep(call, path) : undefined;
}

const S3_STEPS = {
  CreateMultipartUploadCommand: 'deliver: upload',
  UploadPartCommand: 'deliver: upload',
  CompleteMultipartUploadCommand: 'deliver: publish',
  AbortMultipartUploadCommand: 'deliver: remove the draft',
  GetObjectCommand: 'collect: download',
  CopyObjectCommand: 'collect: dispose of the source',
  DeleteObjectCommand: 'collect: dispose of the source',
};

const writesIn = (sql) => sql.replaceAll('"', '').match(/\b(insert into|merge into|delete from|update|copy) [\w.]+/g) ?? [];

/** What a transaction is for, as far as its writes so far can tell. */
function purposeOf(writes) {
  const has = (start) => writes.some((write) => write.startsWith(start));
  const adds = (table) => has(`insert into waybill.${table}`) || has(`copy waybill.${table}`);
  if (adds('delivery')) return adds('file') ? 'send' : 'answer';
  if (has('update waybill.delivery')) return 'deliver';
  if (has('insert into waybill.verdict')) return 'hear';
  if (has('insert into waybill.content') || has('insert into waybill.file')) return 'load';
  if (has('insert into waybill.audit')) return 'action';
  if (writes.some((write) => write.endsWith(' waybill.source'))) return 'collect';
  return writes.some((write) => EXAMPLE_TABLE.test(write)) ? 'load, send or action' : undefined;
}

const transactions = new WeakMap();

function sqlStep(connection, sql) {
  const earlier = transactions.get(connection) ?? [];
  if (/^(commit|rollback)$/.test(sql)) {
    transactions.delete(connection);
    return sql === 'commit' && purposeOf(earlier) ? `${purposeOf(earlier)}: commit` : undefined;
  }
  const writes = writesIn(sql);
  transactions.set(connection, [...earlier, ...writes]);
  const purpose = writes.length > 0 && purposeOf(transactions.get(connection));
  return purpose ? `${purpose}: statement` : undefined;
}

/** Statements and uploads are many and alike, and would otherwise take most of the kills. */
function weightOf(step) {
  if (step.endsWith('statement')) return 0.1;
  if (/^(send|answer|hear|action): commit|publish/.test(step)) return 4;
  return /commit|draft/.test(step) ? 2 : 1;
}

module.exports = { endpointStep, fileStep, S3_STEPS, sqlStep, weightOf };
