# yaml-language-server: $schema=../../../schemas/cases.json
before:
  - { at: 2012-12-20T07:00, load: epod-import, files: samples/import_0001.xml }

cases:
  an import sends each load, and the job that has none:
    - send: epod-ttm
      expect:
        rows:
          select kind from waybill.file where direction = 'outbound': [{ kind: TRP }, { kind: TRP }, { kind: ORD }]
        out:
          outbox:
            EPOD_LOTS_LF1_TRP_*.XML: { lacks: '>J3<' }
            EPOD_LOTS_LF1_ORD_*.XML: { contains: '>J3<' }

  a completed job is sent once:
    - send: epod-ttm
    - { do: complete-job, with: { site: LF1, job: J2 } }
    - send: epod-ttm
    - send: epod-ttm
      expect:
        files: { EPOD_LOTS_LF1_DEL_*.XML: delivered }
        rows:
          select 1 from waybill.file where kind = 'DEL': 1
          select xfer_flag from epod_job where job_id = 'J2': [{ xfer_flag: Y }]

  a closed job cannot be moved:
    - { do: cancel-job, with: { site: LF1, job: J1 } }
    - do: move-job
      with: { site: LF1, job: J1, to: L2 }
      expect:
        refused: Job J1 is closed
        rows:
          select load_id from epod_job where job_id = 'J1': [{ load_id: L1 }]
