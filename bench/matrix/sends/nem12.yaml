# The readings are the source, and their channels and days are made from them.
tables:
  nem12_channel: select distinct nmi, nmi_suffix, unit, sent_on from nem12_source
  nem12_day: select distinct nmi, cast(starts as date) as interval_date from nem12_source
  nem12_reading: select nmi, cast(starts as date) as interval_date, number, value from nem12_source
from: nem12_channel
key: [nmi]
each: channel
records:
  header: { set: { created: "timestamp '2027-03-03 04:15:00'" } }
  channel: { set: { nmi_configuration: "'E1'", interval_length: '30' } }
  day: { from: nem12_day, on: [nmi], order: interval_date, set: { quality_method: "'A'" } }
  interval: { from: nem12_reading, on: [nmi, interval_date], order: number }
