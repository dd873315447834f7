# yaml-language-server: $schema=../../../schemas/layout.json
description: A retailer's purchase orders. An order may send only the tags that changed.
format: xml
name_style: upper
defaults:
  all: { optional: true }
  date: { format: dd-MMM-yyyy }

records:
  event:
    path: OBS_POM_IN/EVENT
    fields:
      - { name: event_destination_type, path: EVENT_HEADER/EVENT_DESTINATION_TYPE }
      - { name: event_destination_name, path: EVENT_HEADER/EVENT_DESTINATION_NAME }
      - { name: event_source_name, path: EVENT_HEADER/EVENT_SOURCE_NAME }
      - { name: event_date, path: EVENT_HEADER/EVENT_DATE, description: Kept as text. The specification's own has seven digits. }
      - { name: event_time, path: EVENT_HEADER/EVENT_TIME }
      - { name: event_action, path: EVENT_HEADER/EVENT_ACTION }
      - { record: order }

  order:
    path: EVENT_DETAIL/PURCHASE_ORDERS/PURCHASE_ORDER
    fields:
      - { name: rec_num, value: row_number() }
      - { name: po_reference, optional: false }
      - { name: po_id }
      - { name: item_number }
      - { name: po_number }
      - { name: cost_centre }
      - { name: customer }
      - { name: source }
      - { name: hub }
      - { name: destination }
      - { name: cargo_ready, type: date, as_sent: true, message: Invalid Cargo Ready Date }
      - { name: sched_name }
      - { name: prod_type_id }
      - { name: delivery_date, type: date, as_sent: true, message: Invalid Delivery Date }
      - { name: transport_mode }
      - name: unit_cost
        type: decimal
        scale: 4
        as_sent: true
        message: { too-many-decimals: Incorrect number of decimal places received. }
      - { name: unit_currency }
      - { name: item_description }
      - { name: load_type }
      - { name: freight_terms }
      - { name: po_du_type }
      - { name: po_qty, type: integer, sign: none, as_sent: true }
      - { name: po_version, type: integer, sign: none, default: 0, as_sent: true }
      - { name: supp_bkg_action }
      - { name: cust_status }
      - { name: special_instructions }
      - { record: tag }

  tag:
    description: A tag of an order that no field above reads.
    path: unmapped()
    fields:
      - { name: tag, path: name() }
      - { name: value, path: . }

rules:
  - { check: count(event) = 1, message: 'A file holds one EVENT, and this has {count(event)}' }
