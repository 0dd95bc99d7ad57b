-- +goose Up

-- Each day in UTC before the hour days_summed_until has been summed once, by each key for which that pays.
ALTER TABLE clusters ADD COLUMN days_summed_until INTEGER NOT NULL DEFAULT 0;

-- The keys by which a day has sums. A day counts the days since 1970. A key is "user", "queue", or "tag:" and a name in lower case.
CREATE TABLE summed_days (
    cluster INTEGER NOT NULL, day INTEGER NOT NULL, key TEXT NOT NULL,
    PRIMARY KEY (cluster, day, key)
) WITHOUT ROWID;

-- The sums of a day's rows in usage_hours, for each value of such a key. They must always equal those rows.
CREATE TABLE usage_days (
    cluster INTEGER NOT NULL, day INTEGER NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, resource TEXT NOT NULL,
    applications INTEGER NOT NULL, memory INTEGER NOT NULL, vcores INTEGER NOT NULL, preempted_memory INTEGER NOT NULL,
    custom INTEGER NOT NULL, failed_memory INTEGER NOT NULL, lost_memory INTEGER NOT NULL, killed_memory INTEGER NOT NULL,
    waited INTEGER NOT NULL, start_delay INTEGER NOT NULL,
    PRIMARY KEY (cluster, day, key, value, resource),
    FOREIGN KEY (cluster, day, key) REFERENCES summed_days ON DELETE CASCADE
) WITHOUT ROWID;

-- To insert usage here adds it to each of its day's sums, or with the sign -1 subtracts it.
CREATE VIEW usage_day_additions AS
SELECT sign, cluster, hour / 24 AS day, application, user, queue, resource,
    applications, memory, vcores, preempted_memory, custom, failed_memory, lost_memory, killed_memory, waited, start_delay
FROM usage_additions;

-- The value of a tag must be the one that the statement value_of_tag gives.
-- +goose StatementBegin
CREATE TRIGGER usage_of_day_added INSTEAD OF INSERT ON usage_day_additions BEGIN
    INSERT INTO usage_days
    SELECT cluster, day, key,
        CASE key WHEN 'user' THEN new.user WHEN 'queue' THEN new.queue ELSE (
            SELECT coalesce(min(substr(text, length(d.key) - 2)), '') FROM tags CROSS JOIN names n ON n.key = tag
            WHERE application = new.application AND 'tag:' || lower(substr(text, 1, length(d.key) - 3)) IN (d.key || '=', d.key || ':')
        ) END,
        new.resource,
        new.sign * new.applications, new.sign * new.memory, new.sign * new.vcores, new.sign * new.preempted_memory,
        new.sign * new.custom, new.sign * new.failed_memory, new.sign * new.lost_memory, new.sign * new.killed_memory,
        new.sign * new.waited, new.sign * new.start_delay
    FROM summed_days d WHERE cluster = new.cluster AND day = new.day
    ON CONFLICT DO UPDATE SET
        applications = applications + excluded.applications, memory = memory + excluded.memory, vcores = vcores + excluded.vcores,
        preempted_memory = preempted_memory + excluded.preempted_memory, custom = custom + excluded.custom,
        failed_memory = failed_memory + excluded.failed_memory, lost_memory = lost_memory + excluded.lost_memory,
        killed_memory = killed_memory + excluded.killed_memory, waited = waited + excluded.waited,
        start_delay = start_delay + excluded.start_delay;
END;
-- +goose StatementEnd

-- A day that has been summed can still change, as when a long application fails.
-- +goose StatementBegin
CREATE TRIGGER late_usage_added INSTEAD OF INSERT ON usage_additions
WHEN new.hour < (SELECT days_summed_until FROM clusters WHERE key = new.cluster) BEGIN
    INSERT INTO usage_day_additions VALUES (
        new.sign, new.cluster, new.hour / 24, new.application, new.user, new.queue, new.resource,
        new.applications, new.memory, new.vcores, new.preempted_memory, new.custom,
        new.failed_memory, new.lost_memory, new.killed_memory, new.waited, new.start_delay);
END;
-- +goose StatementEnd

-- Usage that outlives its application has no tags any more.
-- +goose StatementBegin
CREATE TRIGGER tags_of_usage_removed AFTER DELETE ON applications WHEN old.hour_count > 0 BEGIN
    DELETE FROM summed_days
    WHERE cluster = old.cluster AND day BETWEEN old.first_hour / 24 AND (old.end_hour - 1) / 24 AND key GLOB 'tag:*';
END;
-- +goose StatementEnd

-- The end of a queue's path nearly always tells it from the others, and takes less room. A query must compare the whole path too.
DROP INDEX applications_by_queue;
CREATE INDEX applications_by_queue ON applications (cluster, substr(queue, -8), ended) WHERE ended < 9223372036854775807;
