-- A word in braces is replaced by a piece of SQL. :from and :to are hours, unless a statement says otherwise.

-- name: find_state_of_usage
SELECT summed_until, orphans_until, has_bare_usage FROM clusters WHERE key = ?

-- name: sum_usage
SELECT {keys} u.resource, sum(u.applications), sum(u.memory), sum(u.vcores), sum(u.custom), {losses}
FROM ({rows}) u {join}
WHERE {where}
GROUP BY {groups} u.resource

-- name: sums_of_losses
sum(u.preempted_memory), sum(u.failed_memory), sum(u.lost_memory), sum(u.killed_memory), sum(u.waited), sum(u.start_delay)

-- name: no_losses
0, 0, 0, 0, 0, 0

-- name: rows_of_month
SELECT * FROM {table} WHERE cluster = :cluster AND hour = :from

-- name: rows_of_hours
SELECT * FROM {table} WHERE cluster = :cluster AND hour >= :from AND hour < :to

-- name: rows_of_spans
-- :spans is a JSON list, with the key, the first hour and the end hour of each application.
WITH RECURSIVE wanted (application, hour, end_hour) AS (
    SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(:spans)
    UNION ALL SELECT application, hour + 1, end_hour FROM wanted WHERE hour + 1 < end_hour
)
SELECT h.* FROM wanted w CROSS JOIN usage_hours h WHERE h.cluster = :cluster AND h.hour = w.hour AND h.application = w.application

-- name: rows_of_start_of_hour
-- :to is a time within the hour :from. The waiting of an application that has been removed counts at the end of the hour.
SELECT application, job, user, queue, type, resource, applications * (since < :to) AS applications,
    CAST(memory * share AS INTEGER) AS memory, CAST(vcores * share AS INTEGER) AS vcores,
    CAST(preempted_memory * share AS INTEGER) AS preempted_memory, CAST(custom * share AS INTEGER) AS custom,
    CAST(failed_memory * share AS INTEGER) AS failed_memory, CAST(lost_memory * share AS INTEGER) AS lost_memory,
    CAST(killed_memory * share AS INTEGER) AS killed_memory,
    iif(waited = 0, 0, min(waited, (
        SELECT coalesce(sum(max(0, min(w.until, start + :to) - max(w.since, start))), 0) FROM waits w WHERE w.application = h.application
    ))) AS waited,
    iif(start_delay = 0, 0, min(start_delay, coalesce((
        SELECT max(0, start + :to - max(submitted, start)) FROM applications WHERE key = h.application
    ), 0))) AS start_delay
FROM (
    SELECT *, hour * 3600000 AS start, iif(since < :to, min(1.0, 1.0 * (:to - since) / (until - since)), 0) AS share
    FROM usage_hours WHERE cluster = :cluster AND hour = :from
) h

-- name: list_unfinished_waiting
-- :from and :to are times.
SELECT {keys} u.is_start_delay, max(u.since, :from), min(u.until, :to)
FROM (
    SELECT key AS application, job, user, queue, type, TRUE AS is_start_delay, submitted AS since, launched AS until
    FROM applications INDEXED BY applications_by_end WHERE cluster = :cluster AND ended = 9223372036854775807 AND submitted > 0
    UNION ALL
    SELECT key, job, user, queue, type, FALSE, since, until
    FROM applications INDEXED BY applications_by_end CROSS JOIN waits ON application = key
    WHERE cluster = :cluster AND ended = 9223372036854775807
) u {join}
WHERE u.since < :to AND u.until > :from AND u.since < u.until AND {where}

-- name: value_of_tag
(SELECT coalesce(min(substr(text, length({name}) + 2)), '') FROM tags CROSS JOIN names n ON n.key = tag
    WHERE application = u.application AND lower(substr(text, 1, length({name}) + 1)) IN (lower({name}) || '=', lower({name}) || ':'))

-- name: group_of_tag
-- Rows with the same number have the same value_of_tag. So that slow expression is needed only once for each group.
-- An application that has several such tags is a group of its own.
(SELECT iif(count(*) > 1, -u.application, coalesce(min(tag), 0)) FROM tags
    WHERE application = u.application AND +tag IN (SELECT key FROM names WHERE text LIKE {pattern} ESCAPE '\'))

-- name: id_of_application
coalesce((SELECT id FROM applications WHERE key = u.application), '(removed)')

-- name: usage_has_job
+u.job IN (SELECT key FROM jobs WHERE cluster = :cluster AND name = :job)

-- name: is_among_spans
+u.application IN (SELECT value ->> 0 FROM json_each(:all_spans))

-- name: hours_with_usage
SELECT coalesce((SELECT min(hour) FROM main.usage_hours WHERE cluster = ?1 AND hour >= ?2), -1),
    coalesce((SELECT max(hour) FROM main.usage_hours WHERE cluster = ?1), -1)

-- name: list_spans
-- The result has every application that may have usage of one user, queue, job or tag from the hour :from on, up to :limit.
SELECT key, first_hour, end_hour FROM applications WHERE key IN (
    {ended}
    UNION
    SELECT key FROM applications a INDEXED BY applications_by_end WHERE cluster = :cluster AND ended = 9223372036854775807 AND {owner}
    UNION
    SELECT key FROM applications a INDEXED BY applications_with_stray_usage
    WHERE cluster = :cluster AND end_hour > :from AND (has_moved OR end_hour > ended / 3600000 + 1) AND (has_moved OR {owner})
    LIMIT :limit
)

-- name: ended_of_owner
SELECT key FROM applications a INDEXED BY {index} WHERE {owner} AND ended >= :from * 3600000 AND ended < 9223372036854775807

-- name: ended_with_tag_like
SELECT a.key FROM tags t INDEXED BY tags_by_tag CROSS JOIN applications a ON a.key = t.application
WHERE t.tag IN (SELECT key FROM names WHERE text LIKE :name ESCAPE '\')
    AND t.ended >= :from * 3600000 AND t.ended < 9223372036854775807 AND a.cluster = :cluster

-- name: has_tag_like
EXISTS (SELECT 1 FROM tags CROSS JOIN names n ON n.key = tag WHERE application = a.key AND text LIKE :name ESCAPE '\')

-- name: find_amounts_at_depth
-- Of the applications that have ended, at most :depth have more than each of the amounts.
SELECT
    coalesce((SELECT memory FROM applications INDEXED BY applications_by_memory
        WHERE cluster = :cluster AND ended < 9223372036854775807 ORDER BY memory DESC LIMIT 1 OFFSET :depth), 0),
    coalesce((SELECT vcores FROM applications INDEXED BY applications_by_vcores
        WHERE cluster = :cluster AND ended < 9223372036854775807 ORDER BY vcores DESC LIMIT 1 OFFSET :depth), 0),
    coalesce((SELECT custom ->> '$."yarn.io/gpu"' FROM applications INDEXED BY applications_by_gpus
        WHERE cluster = :cluster AND ended < 9223372036854775807 AND custom IS NOT NULL
        ORDER BY custom ->> '$."yarn.io/gpu"' DESC LIMIT 1 OFFSET :depth), 0)

-- name: list_heaviest_spans
SELECT u.application, min(u.hour), max(u.hour) + 1,
    :memory * sum(u.memory) + :vcores * sum(u.vcores) + :gpus * sum(iif(u.resource = :gpu, u.custom, 0)) AS weight,
    {id} AS id
FROM ({rows}) u {join}
WHERE {where}
GROUP BY u.application ORDER BY weight DESC, id LIMIT :limit

-- name: list_spans_above
SELECT key, first_hour, end_hour FROM applications WHERE first_hour < :to AND end_hour > :from AND key IN (
    SELECT key FROM applications INDEXED BY applications_by_memory
    WHERE cluster = :cluster AND ended < 9223372036854775807 AND memory > :memory
    UNION ALL
    SELECT key FROM applications INDEXED BY applications_by_vcores
    WHERE cluster = :cluster AND ended < 9223372036854775807 AND vcores > :vcores
    UNION ALL
    SELECT key FROM applications INDEXED BY applications_by_gpus
    WHERE cluster = :cluster AND ended < 9223372036854775807 AND custom IS NOT NULL AND custom ->> '$."yarn.io/gpu"' > :gpus
    UNION ALL
    SELECT key FROM applications INDEXED BY applications_by_end
    WHERE cluster = :cluster AND ended = 9223372036854775807
        AND (memory > :memory OR vcores > :vcores OR custom ->> '$."yarn.io/gpu"' > :gpus)
)
