-- Until a table has statistics, PostgreSQL takes any index that starts with the workspace for as good as
-- another, and so reads all of a workspace's rows to find one. These are made fit for their own queries alone.
DROP INDEX requests_by_age, tasks_by_closing, tasks_by_entry;
CREATE INDEX requests_by_age ON requests (created_at, workspace_id);
CREATE INDEX tasks_by_closing ON tasks (workspace_id, closed_at, number) WHERE status NOT IN ('pending', 'in_progress');
CREATE INDEX tasks_by_entry ON tasks (entry_id, workspace_id);

-- The length of the pending list is a setting of the session, which an import raises.
ALTER INDEX entry_terms_by_lexeme RESET (gin_pending_list_limit);
