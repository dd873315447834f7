# yaml-language-server: $schema=../../../schemas/interface.json
description: A retailer's purchase orders, into a transport system's schedule. Each order succeeds or fails alone.
layout: orders
receive: { from: inbox, match: '*.xml' }
identity: [file.name]
reject: order

load:
  # What was sent, whatever becomes of it. The views in schema/ set the ledger's outcomes beside it.
  - { from: event, into: po_sent_event, as_sent: true }
  - { from: order, into: po_sent_order, as_sent: true }
  - { from: tag, into: po_unknown_tag, as_sent: true, set: { rec_num: order.rec_num } }

  - from: order
    into: sch_purchase_order
    omit: rec_num
    set: { orig_uom: po_du_type, orig_qty: po_qty }
    key: [po_reference]
    newest: po_version
    repeats: in-order
    keep: absent
    rules:
      - field: po_reference
        check: po_reference = coalesce(po_number, '') || coalesce(item_number, '')
        message: 'PO Reference: {value} is not PO Number {po_number} followed by Item Number {item_number}'
      - field: po_number
        check: new.po_number = old.po_number and new.item_number = old.item_number
        message: 'PO Reference: {po_reference} already has PO Number {old.po_number} and Item Number {old.item_number}'
      - { field: cost_centre, in: rev_cost_centre.cost_centre, message: 'Cost Centre: {value} is not valid in MTS' }
      - { field: customer, in: org_customer.customer_id, message: 'Customer: {value} is not valid in MTS' }
      - { field: source, in: geo_location.location_id, message: &location 'Location: {value} does not exist in MTS' }
      - { field: destination, in: geo_location.location_id, message: *location }
      - { field: prod_type_id, in: prd_product_item.product_type, message: 'Product Type: {value} does not exist in MTS' }
      - field: delivery_date
        check: delivery_date >= cargo_ready
        message: Delivery Date must be on or after the Cargo Ready Date
      - { field: unit_currency, in: acc_currency.ccy_code, message: 'Currency: {value} does not exist in MTS' }
      - { field: po_du_type, in: res_despatch_unit_type.du_type, message: 'DU Type: {value} does not exist in MTS' }
