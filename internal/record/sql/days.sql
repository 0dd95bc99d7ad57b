-- name: list_clusters_to_sum
SELECT key FROM clusters

-- name: set_days_summed_until
UPDATE clusters SET days_summed_until = ?2 WHERE key = ?1

-- name: choose_keys_of_day
-- ?3 is the fewest rows that one sum must replace on average, and ?4 is the most names of tags.
WITH of_day AS MATERIALIZED (
    SELECT application, user, queue, count(*) AS row_count FROM usage_hours
    WHERE cluster = ?1 AND hour >= ?2 * 24 AND hour < ?2 * 24 + 24 AND resource = '' GROUP BY application, queue
), most_sums AS MATERIALIZED (
    SELECT sum(row_count) / ?3 FROM of_day
), tags_of_day AS (
    SELECT lower(substr(text, 1, instr(replace(text, ':', '='), '=') - 1)) AS name, uses
    FROM (SELECT tag, count(*) AS uses FROM of_day CROSS JOIN tags USING (application) GROUP BY tag) CROSS JOIN names ON key = tag
    WHERE text GLOB '[^=:]*[=:]*'
)
INSERT INTO summed_days
SELECT ?1, ?2, 'user' WHERE (SELECT count(DISTINCT user) FROM of_day) <= (SELECT * FROM most_sums)
UNION ALL
SELECT ?1, ?2, 'queue' WHERE (SELECT count(DISTINCT queue) FROM of_day) <= (SELECT * FROM most_sums)
UNION ALL
SELECT ?1, ?2, 'tag:' || name FROM (
    SELECT name FROM tags_of_day GROUP BY name HAVING count(*) <= (SELECT * FROM most_sums) ORDER BY sum(uses) DESC, name LIMIT ?4
)

-- name: sum_day
INSERT INTO usage_day_additions
SELECT 1, ?1, ?2, application, user, queue, resource, sum(applications), sum(memory), sum(vcores), sum(preempted_memory), sum(custom),
    sum(failed_memory), sum(lost_memory), sum(killed_memory), sum(waited), sum(start_delay)
FROM usage_hours WHERE cluster = ?1 AND hour >= ?2 * 24 AND hour < ?2 * 24 + 24 GROUP BY application, user, queue, resource

-- name: remove_days_until
DELETE FROM summed_days WHERE cluster = ?1 AND day <= ?2

-- name: list_summed_days
SELECT day FROM main.summed_days WHERE cluster = ?1 AND day BETWEEN ?2 AND ?3 AND key = lower(?4)

-- name: rows_of_days
-- :days is a JSON list. The query uses no key but :key, so the value may stand for both the user and the queue.
SELECT value AS user, value AS queue, * FROM usage_days
WHERE cluster = :cluster AND day IN (SELECT value FROM json_each(:days)) AND key = lower(:key)
