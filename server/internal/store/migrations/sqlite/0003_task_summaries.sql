-- Doubts are sought by their entries alone, as on PostgreSQL.
DROP INDEX tasks_by_entry;
CREATE INDEX tasks_by_entry ON tasks (entry_id, workspace_id);
