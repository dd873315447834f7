# yaml-language-server: $schema=../../schemas/workspace.json
time_zone: Europe/London
endpoints:
  inbox: inbox

editable:
  dim_branch: { title: Branches, columns: [description] }
  dim_cost_centre: { title: Cost centres, columns: [description] }
  dim_currency: { title: Currencies, columns: [description] }
  dim_coa: { title: Accounts, columns: [description] }
