order: _line
each: entry
records:
  file_header:
    set:
      priority_code: "'01'"
      immediate_destination: "'123456780'"
      immediate_origin: "'1987654321'"
      creation_date: file.business_date
      file_id_modifier: "'A'"
  batch_header:
    set:
      service_class: "'200'"
      company_name: "'EXAMPLE MILLS'"
      company_id: "'1987654321'"
      standard_entry_class: "'PPD'"
      entry_description: "'PAYROLL'"
      effective_date: file.business_date
      originator_status: "'1'"
      originating_dfi: "'12345678'"
      batch_number: '1'
  entry: { set: { addenda_indicator: '0' } }
