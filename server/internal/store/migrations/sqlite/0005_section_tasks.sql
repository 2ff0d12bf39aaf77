-- A task is about an entry or about a section of a file, which has no row: the checkout owns its text.
-- A task on an imported entry may also name the section that the entry follows.
-- SQLite cannot drop NOT NULL from a column, so the table is made again.
CREATE TABLE new_tasks (
  number            INTEGER PRIMARY KEY,
  workspace_id      TEXT    NOT NULL,
  id                TEXT    NOT NULL,
  entry_id          TEXT,
  status            TEXT    NOT NULL CHECK (status IN ('pending', 'in_progress', 'applied', 'rejected', 'superseded')),
  kind              TEXT    NOT NULL,
  reason            TEXT    NOT NULL,
  flagged_by        TEXT    NOT NULL,
  flagged_version   INTEGER NOT NULL,
  created_at        BIGINT  NOT NULL,
  reports           TEXT    NOT NULL,
  findings          TEXT    NOT NULL,
  claimed_by        TEXT    NOT NULL,
  lease_ends_at     BIGINT  NOT NULL,
  claim_token       TEXT    NOT NULL,
  holder_key        TEXT    NOT NULL,
  former_holders    TEXT    NOT NULL,
  base_version      INTEGER NOT NULL,
  last_report_read  INTEGER NOT NULL,
  note              TEXT    NOT NULL,
  closed_by         TEXT    NOT NULL,
  closed_at         BIGINT  NOT NULL,
  closed_by_version INTEGER NOT NULL,
  section_id        TEXT,
  section           TEXT,
  section_file      TEXT,
  section_path      TEXT,
  UNIQUE (workspace_id, id),
  CHECK ((entry_id IS NULL) <> (section_id IS NULL)),
  CHECK (status <> 'in_progress' OR claim_token <> ''),
  FOREIGN KEY (workspace_id, entry_id) REFERENCES entries (workspace_id, id) ON DELETE CASCADE
);
INSERT INTO new_tasks SELECT *, NULL, NULL, NULL, NULL FROM tasks;
DROP TABLE tasks;
ALTER TABLE new_tasks RENAME TO tasks;

CREATE UNIQUE INDEX one_open_task_per_entry ON tasks (workspace_id, entry_id) WHERE status IN ('pending', 'in_progress');
CREATE INDEX open_tasks_by_age ON tasks (workspace_id, created_at, number) WHERE status IN ('pending', 'in_progress');
CREATE INDEX tasks_by_closing ON tasks (workspace_id, closed_at, number);
CREATE INDEX tasks_by_entry ON tasks (entry_id, workspace_id);
CREATE UNIQUE INDEX one_open_task_per_section ON tasks (workspace_id, section_id)
  WHERE section_id IS NOT NULL AND status IN ('pending', 'in_progress');
CREATE INDEX tasks_by_section ON tasks (section_id, workspace_id) WHERE section_id IS NOT NULL;
CREATE INDEX tasks_by_file ON tasks (workspace_id, section_file) WHERE section_file IS NOT NULL;
