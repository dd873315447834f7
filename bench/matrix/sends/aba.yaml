records:
  header:
    set:
      reel_sequence: '1'
      bank: "'EXB'"
      user_name: "'EXAMPLE MILLS'"
      user_id: "'123456'"
      description: "'PAYROLL'"
      processing_date: file.business_date
  detail:
