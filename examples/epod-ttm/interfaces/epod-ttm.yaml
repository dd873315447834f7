# yaml-language-server: $schema=../../../schemas/interface.json
description: TTM-IF. Tells the tracking system of each change to a load or a job, by a file in the outbox.

send:
  to: outbox
  layout: message
  file_name: { site: site_id, type: file.kind }
  forbidden_characters: replace
  per: row
  then: [{ set: { xfer_flag: "'Y'" } }]
  about: { job: [site_id, job_id] }
  after: { load: [site_id, load_id] }

  # How each record is written by the messages that list it.
  records:
    event: { set: { site: site_id, date: cast(file.created as date), time: cast(file.created as time) } }
    trip: { from: epod_load, on: [site_id, load_id], set: { trip_id: load_id } }
    stop: { set: { stop_seq: sequence, order_id: job_id } }
    item: { from: ttm_order_detail, on: [site_id, job_id], order: [container_id, item_id] }

  messages:
    - name: TRP
      from: epod_load
      where: xfer_flag = ''
      about: { load: [site_id, load_id] }
      records:
        event: { set: { time_zone: file.time_zone } }
        trip:
        stop:
          from: epod_job
          on: [site_id, load_id]
          order: sequence
          fields: [stop_seq, order_id]
          in_full: xfer_flag = ''
        item: { where: stop.xfer_flag = '' }
      then:
        - { set: { xfer_flag: "'N'" } }
        - { of: stop, where: xfer_flag = '', set: { xfer_flag: "'N'" } }

    - name: RES
      from: epod_user_audit
      where: xfer_flag = 'N' and message_type = 'LOAD_RESEQUENCE'
      about: { load: [site_id, load_id] }
      records:
        trip:
        stop: { from: epod_job, on: [site_id, load_id], order: sequence, fields: [stop_seq, order_id] }

    - name: ORD
      from: epod_job
      where: xfer_flag = ''
      records: { trip, stop, item }
      then: [{ set: { xfer_flag: "'N'" } }]

    - name: DEL
      from: epod_job
      where: xfer_flag = 'N' and status = 'C'
      per: [site_id]
      each: detail
      records: { trip, stop, item }

    - name: CAN
      from: epod_job
      where: xfer_flag = 'N' and status = 'X'
      per: [site_id]
      each: detail
      records: { trip, stop, item }

    - name: OIT
      from: epod_user_audit
      where: xfer_flag = 'N' and message_type = 'JOB_LOCK_REQUEST'
      records:
        trip:
        stop: { from: epod_job, on: [site_id, job_id], fields: [stop_seq, order_id] }
        gps: { where: latitude is not null and longitude is not null }
