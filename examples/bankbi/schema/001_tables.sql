-- No column is null. Where a cell is blank and no row had a value before, the column's default stands in.

create table bankbi_code (
  code text primary key,
  description text not null default '***'
);

create table dim_company (
  company_code text primary key,
  description text not null default '***',
  local_currency text not null default '***',
  _file_id bigint not null default 0,
  _line bigint not null default 0
);

create table dim_cost_centre (
  company_code text,
  cost_centre_code text,
  description text not null default '***',
  _file_id bigint not null default 0,
  _line bigint not null default 0,
  primary key (company_code, cost_centre_code)
);

create table dim_branch (
  company_code text,
  branch_code text,
  description text not null default '***',
  region text not null default '***',
  _file_id bigint not null default 0,
  _line bigint not null default 0,
  primary key (company_code, branch_code)
);

create table dim_currency (
  company_code text,
  currency_code text,
  description text not null default '***',
  _file_id bigint not null default 0,
  _line bigint not null default 0,
  primary key (company_code, currency_code)
);

create table dim_coa (
  company_code text,
  bank_code text,
  bankbi_code text not null,
  description text not null default '***',
  _file_id bigint not null default 0,
  _line bigint not null default 0,
  primary key (company_code, bank_code)
);
