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
