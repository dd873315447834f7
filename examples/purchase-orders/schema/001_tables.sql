create table rev_cost_centre (cost_centre text primary key);
create table org_customer (customer_id text primary key);
create table geo_location (location_id text primary key);
create table prd_product_item (product_type text primary key);
create table acc_currency (ccy_code text primary key);
create table res_despatch_unit_type (du_type text primary key);

-- The ten columns that are not null, beside the key and the version, are those that a new order must send.
create table sch_purchase_order (
  po_reference text primary key,
  po_id text,
  item_number text,
  po_number text,
  cost_centre text not null,
  customer text not null,
  source text not null,
  hub text,
  destination text not null,
  cargo_ready date not null,
  sched_name text,
  prod_type_id text not null,
  delivery_date date not null,
  transport_mode text,
  unit_cost numeric(18, 4) not null,
  unit_currency text not null,
  item_description text,
  load_type text,
  freight_terms text,
  orig_uom text not null,
  orig_qty integer,
  orig_du integer,
  po_version bigint not null,
  supp_bkg_action text,
  cust_status text,
  special_instructions text,
  _file_id bigint,
  _line bigint
);
