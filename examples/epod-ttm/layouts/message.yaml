# yaml-language-server: $schema=../../../schemas/layout.json
description: One event for the tracking system. A skeleton stop has only its sequence and its order's id.
format: xml
name: EPOD_LOTS_{site}_{type:XXX}_{stamp:ddMMyyHHmmssSS}.XML
name_style: upper
ordered: true
defaults:
  all: { optional: true }

records:
  event:
    path: OBS_XML/EVENT
    fields:
      - { path: EVENT_HEADER/EVENT_PROCESSED, is: N }
      - { path: EVENT_HEADER/EVENT_SOURCE_TYPE, is: EPOD }
      - { name: site, path: EVENT_HEADER/EVENT_SOURCE_NAME, optional: false }
      - { name: date, path: EVENT_HEADER/EVENT_DATE, type: date, optional: false }
      - { name: time, path: EVENT_HEADER/EVENT_TIME, type: time, optional: false }
      - { name: type, path: EVENT_HEADER/EVENT_TYPE, codes: [TRP, RES, ORD, DEL, CAN, OIT], optional: false, equals: file.type }
      - name: action
        path: EVENT_HEADER/EVENT_ACTION
        optional: false
        equals: "case when type in ('TRP', 'ORD') then 'R' else 'C' end"
      - { name: time_zone, path: EVENT_HEADER/EVENT_TIMEZONE, required: type = 'TRP' }
      - { record: detail, min: 1 }

  detail:
    path: EVENT_DETAIL
    fields:
      - { record: trip, max: 1 }
      - { record: stop }
      - { record: gps, max: 1 }

  trip:
    path: TRIP_HEADER
    fields:
      - { name: trip_id, optional: false }
      - { name: vehicle_id }
      - { name: driver_id }
      - { name: planned_start, type: timestamp }
      - { name: status, codes: [P, C, X], optional: false }

  stop:
    path: STOPS/STOP
    fields:
      - { name: stop_seq, type: integer, sign: none, optional: false }
      - { name: customer_name }
      - { name: address }
      - { name: postcode }
      - { name: planned_start, type: timestamp }
      - { name: actual_end, type: timestamp }
      - { name: order_id, path: ORDER/ORDER_ID, optional: false }
      - { name: job_code, path: ORDER/JOB_CODE }
      - { name: job_type, path: ORDER/JOB_TYPE }
      - { name: status, path: ORDER/STATUS, codes: [P, C, X] }
      - { record: item }

  item:
    path: ORDER/ORDER_DETAILS/ORDER_DETAIL
    fields:
      - { name: detail_type, codes: [CONTAINER, PRODUCT], optional: false }
      - { name: item_id, optional: false }
      - { name: description }
      - { name: quantity, type: integer, sign: none, optional: false }

  gps:
    - { name: latitude, type: decimal, precision: 9, scale: 7, optional: false, check: abs(latitude) <= 90 }
    - { name: longitude, type: decimal, precision: 10, scale: 7, optional: false, check: abs(longitude) <= 180 }
