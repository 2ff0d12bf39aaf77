-- A task is about an entry or about a section of a file, which has no row: the checkout owns its text.
-- A task on an imported entry may also name the section that the entry follows.
ALTER TABLE tasks
  ALTER COLUMN entry_id DROP NOT NULL,
  ADD COLUMN section_id   TEXT COLLATE "C",
  ADD COLUMN section      TEXT COLLATE "C",
  ADD COLUMN section_file TEXT COLLATE "C",
  ADD COLUMN section_path TEXT COLLATE "C",
  ADD CHECK ((entry_id IS NULL) <> (section_id IS NULL));

CREATE UNIQUE INDEX one_open_task_per_section ON tasks (workspace_id, section_id)
  WHERE section_id IS NOT NULL AND status IN ('pending', 'in_progress');
CREATE INDEX tasks_by_section ON tasks (section_id, workspace_id) WHERE section_id IS NOT NULL;
CREATE INDEX tasks_by_file ON tasks (workspace_id, section_file) WHERE section_file IS NOT NULL;

-- Without statistics, the check of a foreign key may take any index that starts with the workspace, and read all of its entries.
-- A condition keeps each of these to its own queries.
DROP INDEX entries_by_title, entries_by_path;
CREATE INDEX entries_by_title ON entries (workspace_id, node_path, title_key) WHERE NOT archived;
CREATE INDEX entries_by_path ON entries (workspace_id, archived, node_path, number) WHERE archived IS NOT NULL;
