-- An order lists each container once. A loose one, whose id is all zeros, lists its products instead.
create view ttm_order_detail as
select
  c.site_id,
  c.job_id,
  c.container_id,
  case when p.product_code is null then 'CONTAINER' else 'PRODUCT' end as detail_type,
  coalesce(p.product_code, c.container_id) as item_id,
  case when p.product_code is null then c.description else p.description end as description,
  coalesce(p.quantity, 1) as quantity
from epod_container c
left join epod_product p
  on p.site_id = c.site_id and p.job_id = c.job_id and p.container_id = c.container_id
  and ltrim(p.container_id, '0') = ''
where ltrim(c.container_id, '0') <> '' or p.product_code is not null;

-- Each attempt to deliver a file.
create view epod_xf_audit_header as
select
  a.id as audit_id,
  'TTM-IF' as transfer_id,
  a.file_id,
  a.name as file_name,
  f.kind as message_type,
  a.made_at as attempted_at,
  case when a.result = 'delivered' then 'SENT' else 'FAILED' end as status,
  a.error
from waybill.attempt a
join waybill.file f on f.id = a.file_id
where a.interface = 'epod-ttm' and a.purpose = 'file';

-- The rows that each of those files was made from. A key is its values, joined by a slash.
create view epod_xf_audit_detail as
select h.audit_id, h.file_id, h.file_name, h.message_type, h.status, c.source as table_name, c.key as record_key
from epod_xf_audit_header h
join waybill.covered c on c.file_id = h.file_id;
