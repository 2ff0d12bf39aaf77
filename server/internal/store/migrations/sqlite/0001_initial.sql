-- Times are Unix milliseconds. Lists and small records are JSON text.

CREATE TABLE workspaces (
  number        INTEGER PRIMARY KEY,
  id            TEXT   NOT NULL UNIQUE,
  name          TEXT   NOT NULL,
  -- Where the workspace was made, to help a person recognise it.
  home_folder   TEXT   NOT NULL,
  created_at    BIGINT NOT NULL,
  change_cursor BIGINT NOT NULL DEFAULT 0
);

-- One row an entry: which version is current, and the columns that it is looked up by.
CREATE TABLE entries (
  number       INTEGER PRIMARY KEY,
  workspace_id TEXT    NOT NULL REFERENCES workspaces (id),
  id           TEXT    NOT NULL,
  kind         TEXT    NOT NULL CHECK (kind IN ('memory', 'rule', 'skill')),
  node_path    TEXT    NOT NULL,
  title_key    TEXT    NOT NULL,
  version      INTEGER NOT NULL CHECK (version >= 1),
  archived     BOOLEAN NOT NULL,
  -- The origin's hash can move on without a new version, so this copy is the current one.
  origin       TEXT,
  origin_file  TEXT,
  UNIQUE (workspace_id, id)
);
CREATE INDEX entries_by_path ON entries (workspace_id, archived, node_path, number);
CREATE INDEX entries_by_title ON entries (workspace_id, node_path, title_key);
CREATE INDEX entries_by_origin ON entries (workspace_id, origin_file) WHERE origin_file IS NOT NULL;

CREATE TABLE versions (
  workspace_id  TEXT    NOT NULL,
  entry_id      TEXT    NOT NULL,
  number        INTEGER NOT NULL CHECK (number >= 1),
  version_id    TEXT    NOT NULL,
  action        TEXT    NOT NULL,
  archived      BOOLEAN NOT NULL,
  person        TEXT    NOT NULL,
  assistant     TEXT    NOT NULL,
  branch        TEXT    NOT NULL,
  commit_hash   TEXT    NOT NULL,
  refresh_id    TEXT    NOT NULL,
  reverted_to   INTEGER NOT NULL,
  created_at    BIGINT  NOT NULL,
  origin        TEXT,
  title         TEXT    NOT NULL,
  node_path     TEXT    NOT NULL,
  globs         TEXT    NOT NULL,
  related_paths TEXT    NOT NULL,
  activation    TEXT    NOT NULL,
  priority      TEXT    NOT NULL,
  description   TEXT    NOT NULL,
  content       TEXT    NOT NULL,
  PRIMARY KEY (workspace_id, entry_id, number),
  FOREIGN KEY (workspace_id, entry_id) REFERENCES entries (workspace_id, id) ON DELETE CASCADE
);

CREATE TABLE tasks (
  number            INTEGER PRIMARY KEY,
  workspace_id      TEXT    NOT NULL,
  id                TEXT    NOT NULL,
  entry_id          TEXT    NOT NULL,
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
  UNIQUE (workspace_id, id),
  CHECK (status <> 'in_progress' OR claim_token <> ''),
  FOREIGN KEY (workspace_id, entry_id) REFERENCES entries (workspace_id, id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX one_open_task_per_entry ON tasks (workspace_id, entry_id) WHERE status IN ('pending', 'in_progress');
CREATE INDEX open_tasks_by_age ON tasks (workspace_id, created_at, number) WHERE status IN ('pending', 'in_progress');
CREATE INDEX tasks_by_closing ON tasks (workspace_id, closed_at, number);
CREATE INDEX tasks_by_entry ON tasks (workspace_id, entry_id);

CREATE TABLE tombstones (
  workspace_id TEXT   NOT NULL REFERENCES workspaces (id),
  entry_id     TEXT   NOT NULL,
  origin_key   TEXT   NOT NULL,
  purged_at    BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, entry_id)
) WITHOUT ROWID;
CREATE INDEX tombstones_by_origin ON tombstones (workspace_id, origin_key);

-- The change feed. It holds no entry's or task's text, so a purge can leave it alone.
CREATE TABLE changes (
  workspace_id TEXT    NOT NULL,
  position     BIGINT  NOT NULL,
  action       TEXT    NOT NULL,
  entry_id     TEXT    NOT NULL,
  version      INTEGER NOT NULL,
  refresh_id   TEXT    NOT NULL,
  person       TEXT    NOT NULL,
  assistant    TEXT    NOT NULL,
  created_at   BIGINT  NOT NULL,
  PRIMARY KEY (workspace_id, position)
) WITHOUT ROWID;

-- The stretch of the change feed that each import wrote.
CREATE TABLE imports (
  workspace_id TEXT    NOT NULL REFERENCES workspaces (id),
  after_change BIGINT  NOT NULL,
  last_change  BIGINT  NOT NULL,
  person       TEXT    NOT NULL,
  undone       BOOLEAN NOT NULL,
  PRIMARY KEY (workspace_id, after_change)
);

-- Results of writes that carried a request id, so that a retry is applied once.
CREATE TABLE requests (
  workspace_id TEXT   NOT NULL REFERENCES workspaces (id),
  request_key  TEXT   NOT NULL,
  result       TEXT   NOT NULL,
  created_at   BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, request_key)
);
CREATE INDEX requests_by_age ON requests (workspace_id, created_at);

-- The remaining tables are derived from the live entries, in the transaction that changes them.

-- Each place where an entry applies, with enough to order entries without loading them.
CREATE TABLE places (
  workspace_id TEXT    NOT NULL,
  path         TEXT    NOT NULL,
  entry_number BIGINT  NOT NULL,
  tier         INTEGER NOT NULL,
  globs        TEXT    NOT NULL,
  PRIMARY KEY (workspace_id, path, entry_number)
) WITHOUT ROWID;

-- How many entries of each kind are at a path (own), and at or below it (total).
CREATE TABLE nodes (
  workspace_id TEXT    NOT NULL,
  depth        INTEGER NOT NULL,
  path         TEXT    NOT NULL,
  kind         TEXT    NOT NULL,
  own          INTEGER NOT NULL,
  total        INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, depth, path, kind)
) WITHOUT ROWID;

-- FTS4, because FTS5 needs a build tag. The search package makes the terms. The docid is
-- the entry's number, and the "language" is its workspace's, which keeps their indexes apart.
CREATE VIRTUAL TABLE entry_terms USING fts4 (title, body, languageid="workspace", tokenize=simple);
