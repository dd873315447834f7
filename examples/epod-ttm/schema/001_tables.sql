-- xfer_flag says what TTM has yet to hear: blank for the row's details, N for its outcome, and Y for nothing.
create table epod_load (
  site_id text not null,
  load_id text not null,
  vehicle_id text,
  driver_id text,
  planned_start timestamp,
  status text not null default 'P' check (status in ('P', 'C', 'X')),
  xfer_flag text not null default '' check (xfer_flag in ('', 'N', 'Y')),
  primary key (site_id, load_id)
);

-- A job on no load has the sequence 1.
create table epod_job (
  site_id text not null,
  job_id text not null,
  load_id text,
  sequence integer not null default 1,
  job_code text,
  job_type text,
  customer_name text,
  address text,
  postcode text,
  planned_start timestamp,
  actual_end timestamp,
  status text not null default 'P' check (status in ('P', 'C', 'X')),
  xfer_flag text not null default '' check (xfer_flag in ('', 'N', 'Y')),
  primary key (site_id, job_id)
);

-- A container whose id is all zeros stands for a job's loose products.
create table epod_container (
  site_id text not null,
  job_id text not null,
  container_id text not null,
  description text,
  primary key (site_id, job_id, container_id)
);

create table epod_product (
  site_id text not null,
  job_id text not null,
  container_id text not null,
  product_code text not null,
  description text,
  quantity integer not null default 1,
  primary key (site_id, job_id, container_id, product_code)
);

create sequence epod_user_audit_id;

create table epod_user_audit (
  audit_id bigint primary key default nextval('epod_user_audit_id'),
  site_id text not null,
  message_type text not null,
  load_id text,
  job_id text,
  latitude numeric(9, 7),
  longitude numeric(10, 7),
  created_at timestamp,
  xfer_flag text not null default 'N' check (xfer_flag in ('', 'N', 'Y'))
);
