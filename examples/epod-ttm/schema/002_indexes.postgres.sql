create index on epod_job (site_id, load_id, sequence);

-- These hold only the rows that are due, so an idle pass costs the same however many have been sent.
create index on epod_load (site_id, load_id) where xfer_flag = '';
create index on epod_job (site_id, job_id) where xfer_flag = '';
create index on epod_job (status, site_id, job_id) where xfer_flag = 'N' and status in ('C', 'X');
create index on epod_user_audit (message_type, audit_id) where xfer_flag = 'N';
