-- These statements take the place of a table in each query of a user's handle.

-- name: own_rows
SELECT * FROM main.{table}{index} WHERE user = {user}

-- name: own_days
SELECT * FROM main.usage_days WHERE key = 'user' AND value = {user}

-- name: rows_of_own_applications
SELECT * FROM main.{table} own{index} WHERE (SELECT user FROM main.applications WHERE key = own.application) = {user}

-- name: own_applications
-- Of two columns with one name, a query gets the first. So no filter can find the killer, or another application in a remedy.
SELECT iif(killed_by IN ('', user), killed_by, 'another user') AS killed_by,
    iif(killed_by IN ('', user), message, replace(message, ' ' || killed_by, ' (another user)')) AS message,
    iif(killed_by IN ('', user), diagnostics, replace(diagnostics, ' ' || killed_by, ' (another user)')) AS diagnostics,
    iif(replace(remedy, id, '') GLOB '*application_[0-9]*', '', remedy) AS remedy, *
FROM main.applications{index} WHERE user = {user}

-- name: list_known_ids
SELECT id FROM applications WHERE cluster = ? AND id IN (SELECT value FROM json_each(?))

-- name: rows_of_own_jobs
SELECT * FROM main.{table} {index} WHERE job IN (SELECT key FROM main.jobs WHERE user = {user})
