-- name: count_run
UPDATE jobs SET runs = runs + 1, last_run = max(last_run, ?2) WHERE key = ?1

-- name: add_job
-- A job whose single run has lost its name gets that run back.
INSERT INTO jobs (key, cluster, user, name, runs, last_run)
SELECT ?1, ?2, ?3, ?4, count(*), max(?5, max(submitted)) FROM applications WHERE job = ?1

-- name: uncount_run
UPDATE jobs SET runs = runs - 1, last_run = coalesce(
    (SELECT iif(submitted > 0, submitted, last_run) FROM applications WHERE job = ?1 ORDER BY ended DESC LIMIT 1), 0)
WHERE key = ?1

-- name: remove_empty_job
DELETE FROM jobs WHERE key = ? AND runs = 0

-- name: remove_old_single_runs
DELETE FROM jobs WHERE key IN (
    SELECT key FROM jobs WHERE cluster = ?1 AND user = ?2 AND runs = 1 ORDER BY last_run DESC LIMIT -1 OFFSET ?3
)

-- name: list_without_job
-- The remainder turns an end that has not come into 0.
SELECT key, cluster, user, name, type, iif(submitted > 0, submitted, ended % 9223372036854775807),
    (SELECT json_group_array(text) FROM tags CROSS JOIN names n ON n.key = tag WHERE application = a.key)
FROM applications a WHERE job = 0 LIMIT ?

-- name: set_job
UPDATE applications SET job = ?2 WHERE key = ?1

-- name: name_of_job
coalesce((SELECT name FROM jobs WHERE key = {job}), '(one-off)')

-- name: job_of_application
-- An upgrade that was interrupted leaves the job 0 until the next start.
coalesce((SELECT name FROM jobs WHERE key = a.job), iif(a.job = 0, '', '(one-off)'))

-- name: has_job
a.job IN (SELECT key FROM jobs WHERE cluster = :cluster AND name = :job)

-- name: has_no_job
:job != '' AND NOT EXISTS (SELECT 1 FROM jobs WHERE key = a.job)

-- name: has_job_of_user
a.job = (SELECT key FROM jobs WHERE cluster = :cluster AND name = :job AND user = :user)

-- name: list_jobs
SELECT {value}, j.key, j.user, j.name, j.runs, j.last_run FROM jobs j {index} WHERE j.cluster = :cluster AND {where}
ORDER BY 1 {direction}, j.key {direction} LIMIT :limit OFFSET :skip

-- name: count_jobs
SELECT count(*) FROM (SELECT 1 FROM jobs j {index} WHERE j.cluster = :cluster AND {where} LIMIT :limit)

-- name: job_has_text
(j.name LIKE :text ESCAPE '\' OR j.user LIKE :text ESCAPE '\')

-- name: of_last_run
(SELECT {column} FROM applications WHERE job = j.key ORDER BY ended DESC, key DESC LIMIT 1)

-- name: state_of_job
-- This is the outcome of the run that was submitted last. If Hadoop hides when that was, the run that ends last stands for it.
coalesce(nullif((
    SELECT outcome FROM applications WHERE job = j.key AND submitted IN (j.last_run, 0) ORDER BY ended DESC, key DESC LIMIT 1
), ''), 'unfinished')

-- name: list_recent_runs
SELECT id, submitted, launched, finished, outcome, memory, vcores FROM applications WHERE job = ? ORDER BY ended DESC, key DESC LIMIT ?

-- name: sum_runs_by_cause
-- Beside max(), SQLite takes the other columns from the row that has the maximum.
SELECT cause, count(*), sum(memory), sum(vcores), max(ended), id, message
FROM (
    SELECT cause, memory, vcores, ended, id, message FROM applications
    WHERE job = ? AND ended < 9223372036854775807 ORDER BY ended DESC LIMIT ?
)
GROUP BY cause ORDER BY count(*) DESC, cause
