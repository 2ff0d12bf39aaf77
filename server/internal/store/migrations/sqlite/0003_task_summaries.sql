-- Every context tells how many tasks are open, and every entry that is read is checked for tasks, which most have never had.
ALTER TABLE workspaces ADD COLUMN open_tasks INTEGER NOT NULL DEFAULT 0;
UPDATE workspaces SET open_tasks = (SELECT count(*) FROM tasks WHERE workspace_id = workspaces.id AND status IN ('pending', 'in_progress'));

ALTER TABLE entries ADD COLUMN has_tasks BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE entries SET has_tasks = TRUE WHERE (workspace_id, id) IN (SELECT workspace_id, entry_id FROM tasks);

-- Tasks are looked up by their entries alone, as on PostgreSQL.
DROP INDEX tasks_by_entry;
CREATE INDEX tasks_by_entry ON tasks (entry_id, workspace_id);
