# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  inbox: inbox

editable:
  rev_cost_centre: { title: Cost centres, add: true, remove: true }
  org_customer: { title: Customers, add: true, remove: true }
  geo_location: { title: Locations, add: true, remove: true }
  prd_product_item: { title: Product types, add: true, remove: true }
  acc_currency: { title: Currencies, add: true, remove: true }
  res_despatch_unit_type: { title: Despatch unit types, add: true, remove: true }
