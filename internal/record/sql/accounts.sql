-- name: find_summed_until
SELECT summed_until, days_summed_until FROM clusters WHERE key = ?

-- name: set_summed_until
UPDATE clusters SET summed_until = ?2 WHERE key = ?1

-- name: find_account
SELECT job, user, type, first_hour, end_hour, queue, outcome, submitted, launched, ended FROM applications WHERE key = ?

-- name: set_hours
UPDATE applications SET first_hour = ?2, hour_count = ?3 - ?2 WHERE key = ?1

-- name: note_move
UPDATE applications SET has_moved = 1 WHERE key = ?

-- name: list_times_of_waits
SELECT since, until FROM waits WHERE application = ?

-- name: add_to_hour
INSERT INTO usage_hours VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET
    since = min(since, excluded.since), until = max(until, excluded.until),
    applications = applications + excluded.applications, memory = memory + excluded.memory, vcores = vcores + excluded.vcores,
    preempted_memory = preempted_memory + excluded.preempted_memory, custom = custom + excluded.custom,
    failed_memory = failed_memory + excluded.failed_memory, lost_memory = lost_memory + excluded.lost_memory,
    killed_memory = killed_memory + excluded.killed_memory,
    waited = waited + excluded.waited, start_delay = start_delay + excluded.start_delay

-- name: add_to_sums
INSERT INTO usage_additions VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)

-- name: add_hours_to_sums
INSERT INTO usage_additions SELECT 1, * FROM usage_hours WHERE cluster = ?1 AND hour >= ?2 AND hour < ?3

-- name: add_application_to_sums
-- This statement and the next take the cluster, the application, and the application's first_hour and end_hour.
WITH RECURSIVE hours (n) AS (
    SELECT ?3 UNION ALL SELECT (SELECT min(hour) FROM usage_hours WHERE cluster = ?1 AND hour > n) FROM hours WHERE n + 1 < ?4
)
INSERT INTO usage_additions SELECT ?5, * FROM usage_hours WHERE cluster = ?1 AND hour IN hours AND application = ?2

-- name: correct_hours
-- ?5 is set if the application has failed, and ?6 if it was killed.
WITH RECURSIVE hours (n) AS (
    SELECT ?3 UNION ALL SELECT (SELECT min(hour) FROM usage_hours WHERE cluster = ?1 AND hour > n) FROM hours WHERE n + 1 < ?4
)
UPDATE usage_hours SET
    failed_memory = iif(?5, memory, 0), lost_memory = iif(?5, memory, preempted_memory), killed_memory = iif(?6, memory, 0),
    waited = 0, start_delay = 0
WHERE cluster = ?1 AND hour IN hours AND application = ?2

-- name: forget_sums
-- This statement and the next two take the cluster, and the start of the ids that are kept.
INSERT INTO usage_additions SELECT -1, * FROM usage_hours
WHERE cluster = ?1 AND application NOT IN (SELECT key FROM applications WHERE cluster = ?1 AND instr(id, ?2) = 1)

-- name: forget_hours
DELETE FROM usage_hours WHERE cluster = ?1 AND application NOT IN (SELECT key FROM applications WHERE cluster = ?1 AND instr(id, ?2) = 1)

-- name: forget_applications
DELETE FROM applications WHERE cluster = ?1 AND instr(id, ?2) != 1

-- name: find_bare_cluster
SELECT key FROM clusters WHERE has_bare_usage LIMIT 1

-- name: complete_hours
-- This statement and the next two take the cluster and a range of hours.
UPDATE usage_hours AS u SET (job, failed_memory, lost_memory, killed_memory) = (
    SELECT coalesce(a.job, 0), iif(outcome = 'failed', u.memory, 0), iif(outcome = 'failed', u.memory, u.preempted_memory),
        iif(outcome = 'killed', u.memory, 0)
    FROM (SELECT 1) LEFT JOIN applications a ON a.key = u.application
)
WHERE cluster = ?1 AND hour >= ?2 AND hour < ?3

-- name: complete_applications
UPDATE applications SET
    first_hour = iif(hour_count = 0, u.first, first_hour), hour_count = u.last + 1 - iif(hour_count = 0, u.first, first_hour),
    has_moved = has_moved OR u.first_queue != queue OR u.last_queue != queue
FROM (
    SELECT application, min(hour) AS first, max(hour) AS last, min(queue) AS first_queue, max(queue) AS last_queue
    FROM usage_hours WHERE cluster = ?1 AND hour >= ?2 AND hour < ?3 GROUP BY application
) u
WHERE key = u.application

-- name: note_orphans
UPDATE clusters SET orphans_until = ?3
WHERE key = ?1 AND EXISTS (SELECT 1 FROM usage_hours WHERE cluster = ?1 AND hour >= ?2 AND hour < ?3 AND job = 0)

-- name: list_ended_keys
-- An application from state format 1 has no type, and no usage.
SELECT key FROM applications WHERE +cluster = ?1 AND key > ?2 AND +ended < 9223372036854775807 AND +type != '' ORDER BY key LIMIT ?3

-- name: note_usage_completed
UPDATE clusters SET has_bare_usage = 0 WHERE key = ?
