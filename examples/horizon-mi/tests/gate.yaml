# yaml-language-server: $schema=../../../schemas/cases.json
before:
  - at: 2002-04-04T01:00

cases:
  the gate passes a sound file, which is then loaded:
    - put: inbox
      files: { W_093095.TP: { from: samples/W_093095.TPB } }
    - run: true
      expect:
        out: { inbox: { W_093095.TPB: { same_as: samples/W_093095.TPB } } }
        rows: { mi_transaction: 20 }

  a wrong file total stops a file at the gate:
    - put: inbox
      files:
        W_093095.TP: { from: samples/W_093095.TPB, replace: { '+793.13': '+793.14' } }
    - run: true
      expect:
        files: { W_093095.TP: { status: rejected, findings: [{ line: 28, record: TFT }] } }
        out: { inbox: { W_093095.TPX: } }
        rows: { mi_transaction: 0 }

  a day that lacks files at 03:00 is missing:
    - { load: horizon-mi, files: samples/W_093096.TPB }
    - at: 2002-04-04T03:01
      run: horizon-mi
      expect:
        alerts: [{ kind: missing, business_date: 2002-04-03 }]
