-- name: add_cluster
INSERT INTO clusters (folder) VALUES (?) ON CONFLICT DO NOTHING

-- name: find_cluster
SELECT key FROM clusters WHERE folder = ?

-- name: list_folders
SELECT folder FROM clusters

-- name: save_progress
INSERT OR REPLACE INTO progress (cluster, content, has_lost_writes) VALUES (?, ?, ?)

-- name: load_progress
SELECT content, is_behind, has_lost_writes FROM progress WHERE cluster = ?

-- name: list_progress
SELECT folder, content, is_behind, has_lost_writes FROM progress JOIN clusters ON key = cluster

-- name: mark_progress_behind
UPDATE progress SET is_behind = 1
