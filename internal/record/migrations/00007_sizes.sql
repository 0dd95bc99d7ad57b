-- +goose Up

-- The size of a job's AM, and of its largest other container, in the latest run of which that size was seen in a queue.
-- An application has no such columns, because a job has many runs.
CREATE TABLE job_sizes (
    job INTEGER NOT NULL,
    queue TEXT NOT NULL,
    is_am INTEGER NOT NULL,
    -- application is the key of that run, and seen is when the size was seen. The memory is in MiB.
    application INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    memory INTEGER NOT NULL,
    vcores INTEGER NOT NULL,
    PRIMARY KEY (job, queue, is_am)
) WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER job_removed AFTER DELETE ON jobs BEGIN
    DELETE FROM job_sizes WHERE job = old.key;
END;
-- +goose StatementEnd
