# yaml-language-server: $schema=../../../schemas/cases.json
before:
  - load: purchase-orders
    files: samples/po_0001.xml

cases:
  a newer version updates the order:
    - load: purchase-orders
      files:
        po_0002.xml: { from: samples/po_0001.xml, replace: { <PO_VERSION>1: <PO_VERSION>2, '>1700<': '>1800<' } }
      expect:
        files: { po_0002.xml: accepted }
        rows:
          sch_purchase_order: [{ po_number: 460-81733, po_version: 2, orig_qty: 1800 }]

  the same version is ignored:
    - load: purchase-orders
      files:
        po_0002.xml: { from: samples/po_0001.xml, replace: { '>1700<': '>1800<' } }
      expect:
        rows:
          sch_purchase_order: [{ po_version: 1, orig_qty: 1700 }]
          po_sent_order: 2

  an unknown customer fails the order, and what was sent is kept:
    - load: purchase-orders
      files:
        po_0002.xml: { from: samples/po_0001.xml, replace: { <PO_VERSION>1: <PO_VERSION>2, '>TESCO<': '>NOBODY<' } }
      expect:
        files:
          po_0002.xml: { status: rejected, reason: 'Customer: NOBODY is not valid in MTS' }
        rows:
          sch_purchase_order: [{ customer: TESCO, po_version: 1 }]
          po_sent_order: [{ customer: TESCO }, { customer: NOBODY }]
