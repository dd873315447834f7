# yaml-language-server: $schema=../schemas/layout.json
description: >-
  Interval meter data in Australia's NEM12 format. Each reading is one `interval` row.
  Times are market time, which is UTC+10 all year.
format: delimited
line_end: crlf
short_records: allow
structure: header (channel (day event* b2b*)+)* end_of_data
defaults:
  date: { format: yyyyMMdd }
  timestamp: { format: yyyyMMddHHmmss }

field_sets:
  reason:
    - name: reason_code
      type: integer
      sign: none
      optional: true
      check: reason_code is not null or left(quality_method, 1) not in ('F', 'S')
      else: warn
      message: { check: A substituted reading needs a reason code }
    - { name: reason_description, size: 240, required: reason_code = 0, description: Reason code 0 stands for this free text. }

records:
  header:
    - { is: 100 }
    - { name: version, is: NEM12 }
    - { name: created, type: timestamp, format: yyyyMMddHHmm }
    # The market requires both. Files that retailers give their customers often lack one.
    - { name: from_participant, size: 10, optional: true }
    - { name: to_participant, size: 10, optional: true }

  channel:
    description: One data stream of one connection point (record 200).
    fields:
      - { is: 200 }
      - { name: nmi, pattern: '[A-Za-z0-9]{10}', else: warn, message: { pattern: 'An NMI has ten letters and digits, and this is {value}' } }
      - { name: nmi_configuration, size: 240 }
      - { name: register_id, size: 10, optional: true }
      - { name: nmi_suffix, size: 2 }
      - { name: data_stream_id, size: 2, optional: true }
      - { name: meter_serial_number, size: 12, optional: true }
      - name: unit
        optional: true
        ignore_case: true
        else: warn
        codes: [MWh, kWh, Wh, MVArh, kVArh, VArh, MVAr, kVAr, VAr, MW, kW, W, MVAh, kVAh, VAh, MVA, kVA, VA, kV, V, kA, A, pf]
      - { name: interval_length, type: integer, codes: [1, 5, 10, 15, 30], description: Minutes. }
      - { name: next_read_date, type: date, optional: true }
    rules:
      - { check: unit is not null, else: warn, message: This channel has no unit of measure }

  day:
    description: A day's readings (record 300).
    fields:
      - { is: 300 }
      - name: interval_date
        type: date
        check: interval_date > previous.interval_date
        else: warn
        message: { check: "A channel's days should ascend, and {interval_date} follows {previous.interval_date}" }
      - name: interval
        repeat: trunc(1440 / channel.interval_length)
        fields:
          - { name: nmi, value: channel.nmi }
          - { name: nmi_suffix, value: channel.nmi_suffix }
          - { name: number, value: row_number() }
          - { name: starts, value: "add_minutes(day.interval_date + time '00:00:00', (number - 1) * channel.interval_length)" }
          - { name: ends, value: 'add_minutes(starts, channel.interval_length)' }
          - { name: value, type: decimal, scale: 7 }
          - { name: unit, value: channel.unit, optional: true }
          - name: quality_method
            description: That of the event that covers this interval, or else the day's.
            value: coalesce(max(event.quality_method) filter (where number between event.first and event.last), day.quality_method)
          - { name: quality, value: 'left(quality_method, 1)', description: 'A actual, E estimated, F final substitute, N null, S substitute.' }
          - name: reason_code
            optional: true
            value: coalesce(max(event.reason_code) filter (where number between event.first and event.last), day.reason_code)
      - { name: quality_method, pattern: '[AN](\d\d)?|V|[EFS]\d\d', description: A quality flag and a method. V leaves both to the events. }
      - include: reason
      - { name: updated, type: timestamp, optional: true }
      - { name: loaded, type: timestamp, optional: true, description: When the market operator's system took it. }
    rules:
      - check: quality_method <> 'V' or count(event) > 0
        message: A day of quality V needs 400 records that give each interval its quality
      - check: max(event.last) = count(interval)
        message: 'The 400 records end at interval {max(event.last)}, and the day has {count(interval)}'

  event:
    description: The quality of a run of intervals (record 400).
    fields:
      - { is: 400 }
      - name: first
        type: integer
        equals: coalesce(previous.last, 0) + 1
        message: { mismatch: 'This range starts at {value}, and must start at {coalesce(previous.last, 0) + 1} to leave no gap or overlap' }
      - { name: last, type: integer, check: last >= first }
      - { name: quality_method, pattern: '[AN](\d\d)?|[EFS]\d\d' }
      - include: reason

  b2b:
    description: The service order or reading behind a day's data (record 500).
    fields:
      - { is: 500 }
      - { name: transaction_code, codes: [A, C, D, E, G, N, O, R, S] }
      - { name: service_order, size: 15, optional: true }
      - { name: read_at, type: timestamp, optional: true }
      - { name: index_read, size: 15, optional: true, description: 'As the meter shows it, with its leading zeros.' }

  end_of_data:
    - { is: 900 }
