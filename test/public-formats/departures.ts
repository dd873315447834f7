/** Where Waybill knowingly differs from expected.json. `paths` matches the places that differ, and must match one. */
export const departures = [
  {
    file: 'aba/sample-with-comments.aba',
    paths: /^(records|computed|withholding_cents)/,
    reason: 'three lines after the trailer start with 0 or 1, and are counted as the records that they claim to be',
  },
  {
    file: 'bai2/sample5-issue113.txt',
    paths: /^records\.88|computed\.records$/,
    reason: '"88:EREF" has no comma, so it is no continuation, and no record count is computed past it',
  },
  {
    file: 'bai2/sample-parseError.txt',
    paths: /^records\.00/,
    reason: '00 is no record type, and is counted as unknown',
  },
  {
    file: 'nem12/NEM12_Scenario10_ETSAMDP.csv',
    paths: /^records\.(11|37)/,
    reason: '11 and 37 are readings from a broken line, and are counted as unknown records',
  },
];
