-- A word in braces is replaced by a piece of SQL. A page gives the key of each application, and the value by which it is sorted.

-- name: page
SELECT {value} AS value, {key} AS key FROM {source}
WHERE a.cluster = :cluster AND {where}
ORDER BY {value} {direction}, {key} {direction} LIMIT :limit OFFSET :skip

-- name: page_of_one
SELECT 0 AS value, key FROM applications WHERE cluster = :cluster AND id = :id

-- name: page_of_keys
SELECT 0 AS value, k.value AS key FROM json_each(:keys) k

-- name: positions_of_page
{page}

-- name: count_applications
SELECT count(*) FROM ({page})

-- name: list_applications
SELECT p.value, a.key, a.id, a.user, a.name, a.queue, a.type,
    {job}, a.submitted, a.launched, a.finished, a.ended,
    a.outcome, a.cause, a.error, a.killed_by, a.message, a.diagnostics, a.failure, a.memory, a.vcores, a.preempted_memory, a.custom,
    (SELECT json_group_array(text ORDER BY text) FROM tags CROSS JOIN names n ON n.key = tag WHERE application = a.key),
    (SELECT json_group_array(json_object('number', number, 'node', text{times}))
        FROM attempts t CROSS JOIN names n ON n.key = node WHERE application = a.key AND number > 0),
    (SELECT count(*) FROM waits WHERE application = a.key),
    (SELECT total(until - since) / 1000 FROM waits WHERE application = a.key)
FROM ({page}) p CROSS JOIN applications a ON a.key = p.key
ORDER BY p.value {direction}, p.key {direction}

-- name: times_of_attempt
, 'started', t.started, 'finished', t.finished

-- name: list_ended_since
SELECT id FROM applications WHERE cluster = ? AND ended >= ? AND ended < 9223372036854775807 AND +outcome != 'unknown'
ORDER BY ended DESC LIMIT ?

-- name: list_waits
SELECT * FROM (SELECT since, until, reasons, summary, holders FROM waits WHERE application = ? ORDER BY until - since DESC LIMIT ?)
ORDER BY since

-- name: has_id
a.id IN (SELECT value FROM json_each(:ids))

-- name: is_in_queue
-- The index applications_by_queue has only the end of a path. Without the plus sign, SQLite would not use it.
(substr(a.queue, -8) = substr(:queue, -8) AND +a.queue = :queue)

-- name: has_tag
EXISTS (SELECT 1 FROM tags WHERE application = a.key AND tag = (SELECT key FROM names WHERE text = :tag))

-- name: has_node
EXISTS (SELECT 1 FROM attempts WHERE application = a.key AND +node = (SELECT key FROM names WHERE text = :node))

-- name: is_first_attempt_on_node
d.node = (SELECT key FROM names WHERE text = :node)
    AND d.number = (SELECT min(number) FROM attempts WHERE application = d.application AND +node = d.node)

-- name: is_row_of_tag
d.tag = (SELECT key FROM names WHERE text = :tag)

-- name: has_text
(a.id LIKE :text ESCAPE '\' OR a.name LIKE :text ESCAPE '\' OR a.user LIKE :text ESCAPE '\' OR a.queue LIKE :text ESCAPE '\'
    OR a.cause != 'none' AND (a.cause || ' ' || replace(a.cause, '_', ' ') || ' ' || a.error || ' ' || a.diagnostics)
        LIKE :text ESCAPE '\')
