-- name: set_job_size
-- A later run replaces the size. The same run can only raise it.
INSERT INTO job_sizes (job, queue, is_am, application, seen, memory, vcores)
SELECT a.job, a.queue, ?3, a.key, ?4, ?5, ?6 FROM applications a JOIN jobs j ON j.key = a.job WHERE a.cluster = ?1 AND a.id = ?2
ON CONFLICT DO UPDATE SET
    memory = iif(application = excluded.application, max(memory, excluded.memory), excluded.memory),
    vcores = iif(application = excluded.application, max(vcores, excluded.vcores), excluded.vcores),
    application = excluded.application,
    seen = excluded.seen
WHERE application <= excluded.application

-- name: list_job_sizes
SELECT j.user, j.name, s.queue, s.is_am, s.memory, s.vcores FROM job_sizes s JOIN jobs j ON j.key = s.job
WHERE j.cluster = ?1 AND s.seen >= ?2 ORDER BY s.queue, j.user, j.name, s.is_am DESC
