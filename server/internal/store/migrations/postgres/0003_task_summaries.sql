-- Every context tells how many tasks are open, and every entry that is read is checked for tasks, which most have never had.
ALTER TABLE workspaces ADD COLUMN open_tasks BIGINT NOT NULL DEFAULT 0;
UPDATE workspaces SET open_tasks = (SELECT count(*) FROM tasks WHERE workspace_id = workspaces.id AND status IN ('pending', 'in_progress'));

ALTER TABLE entries ADD COLUMN has_tasks BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE entries SET has_tasks = TRUE WHERE (workspace_id, id) IN (SELECT workspace_id, entry_id FROM tasks);

-- Until a table has statistics, PostgreSQL takes any index that starts with the workspace for as good as
-- another, and so reads all of a workspace's rows to find one. A condition keeps each of these to its own queries.
DROP INDEX requests_by_age, tasks_by_closing, tasks_by_entry;
CREATE INDEX requests_by_age ON requests (workspace_id, created_at) WHERE created_at IS NOT NULL;
CREATE INDEX tasks_by_closing ON tasks (workspace_id, closed_at, number) WHERE status NOT IN ('pending', 'in_progress');
CREATE INDEX tasks_by_entry ON tasks (entry_id, workspace_id) WHERE entry_id IS NOT NULL;

-- The length of the pending list is a setting of the session, which an import raises.
ALTER INDEX entry_terms_by_lexeme RESET (gin_pending_list_limit);
