// Small layouts that the engine's tests share.

/** CSV with the header `code,name,qty,version`, of which only `code` is needed. */
export const items = `
format: delimited
records:
  item:
    - { name: code }
    - { name: name, optional: true }
    - { name: qty, type: integer, optional: true }
    - { name: version, type: integer, optional: true }
`;

/** `H,DAY,SEQUENCE`, then any number of `O,REFERENCE,CUSTOMER,VERSION`, each followed by its `L,PRODUCT,QTY`. */
export const orders = `
format: delimited
structure: header (order line*)*
records:
  header: [{ is: H }, { name: day, type: date }, { name: number, type: integer }]
  order: [{ is: O }, { name: reference }, { name: customer, optional: true }, { name: version, type: integer, optional: true }]
  line: [{ is: L }, { name: product }, { name: qty, type: integer }]
`;

/** A workspace's files, with one interface named `feed` over one layout. */
export const feed = (layout: string, contract: string, schema?: string) => ({
  'layouts/feed.yaml': layout,
  'interfaces/feed.yaml': `layout: feed\n${contract}`,
  ...(schema && { 'schema/001.sql': schema }),
});

export const lines = (...rows: string[]) => `${rows.join('\n')}\n`;
