-- The "Inbound PO" report: a row for each failed order, or one for a file that has none.
create view inbound_po as
select h.int_record_id, h.status, h.error, d.rec_num, d.po_reference, d.error as messages
from int_po_inbound_header h
left join int_po_inbound_detail d on d._file_id = h._file_id and d.status = 'failed';
