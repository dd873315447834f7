// A workspace whose interfaces each load one-word lines from a folder of their own.
const LAYOUT = 'format: delimited\nheader: true\nrecords:\n  note:\n    - { name: text }\n';

export const interfaceOf = (endpoint, more = '') =>
  `layout: note\nreceive: { from: ${endpoint}, match: '*.csv', settle: 0 seconds }\nload: [{ from: note, into: note }]\n${more}`;

export const notes = (settings = '') => ({
  'waybill.yaml': `endpoints: { a: a, b: b }\npoll: { local: 100 milliseconds }\n${settings}`,
  'layouts/note.yaml': LAYOUT,
  'interfaces/a.yaml': interfaceOf('a'),
  'interfaces/b.yaml': interfaceOf('b'),
});

export const kinds = ({ alerts }) => alerts.map((alert) => `${alert.interface} ${alert.kind}`);
