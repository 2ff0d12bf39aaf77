-- Times are Unix milliseconds. Lists and small records are JSON text.
-- Text is compared by its bytes, as paths and ids are in SQLite and in Go.

CREATE TABLE workspaces (
  number        BIGINT           GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  id            TEXT COLLATE "C" NOT NULL UNIQUE,
  name          TEXT COLLATE "C" NOT NULL,
  -- Where the workspace was made, to help a person recognise it.
  home_folder   TEXT COLLATE "C" NOT NULL,
  created_at    BIGINT           NOT NULL,
  change_cursor BIGINT           NOT NULL DEFAULT 0
);

-- One row an entry: which version is current, and the columns that it is looked up by.
CREATE TABLE entries (
  number       BIGINT           GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  workspace_id TEXT COLLATE "C" NOT NULL REFERENCES workspaces (id),
  id           TEXT COLLATE "C" NOT NULL,
  kind         TEXT COLLATE "C" NOT NULL CHECK (kind IN ('memory', 'rule', 'skill')),
  node_path    TEXT COLLATE "C" NOT NULL,
  title_key    TEXT COLLATE "C" NOT NULL,
  version      BIGINT           NOT NULL CHECK (version >= 1),
  archived     BOOLEAN          NOT NULL,
  -- The origin's hash can move on without a new version, so this copy is the current one.
  origin       TEXT COLLATE "C",
  origin_file  TEXT COLLATE "C",
  UNIQUE (workspace_id, id)
);
CREATE INDEX entries_by_path ON entries (workspace_id, archived, node_path, number);
CREATE INDEX entries_by_title ON entries (workspace_id, node_path, title_key);
CREATE INDEX entries_by_origin ON entries (workspace_id, origin_file) WHERE origin_file IS NOT NULL;

CREATE TABLE versions (
  workspace_id  TEXT COLLATE "C" NOT NULL,
  entry_id      TEXT COLLATE "C" NOT NULL,
  number        BIGINT           NOT NULL CHECK (number >= 1),
  version_id    TEXT COLLATE "C" NOT NULL,
  action        TEXT COLLATE "C" NOT NULL,
  archived      BOOLEAN          NOT NULL,
  person        TEXT COLLATE "C" NOT NULL,
  assistant     TEXT COLLATE "C" NOT NULL,
  branch        TEXT COLLATE "C" NOT NULL,
  commit_hash   TEXT COLLATE "C" NOT NULL,
  refresh_id    TEXT COLLATE "C" NOT NULL,
  reverted_to   BIGINT           NOT NULL,
  created_at    BIGINT           NOT NULL,
  origin        TEXT COLLATE "C",
  title         TEXT COLLATE "C" NOT NULL,
  node_path     TEXT COLLATE "C" NOT NULL,
  globs         TEXT COLLATE "C" NOT NULL,
  related_paths TEXT COLLATE "C" NOT NULL,
  activation    TEXT COLLATE "C" NOT NULL,
  priority      TEXT COLLATE "C" NOT NULL,
  description   TEXT COLLATE "C" NOT NULL,
  content       TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (workspace_id, entry_id, number),
  FOREIGN KEY (workspace_id, entry_id) REFERENCES entries (workspace_id, id) ON DELETE CASCADE
);

CREATE TABLE tasks (
  number            BIGINT           GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  workspace_id      TEXT COLLATE "C" NOT NULL,
  id                TEXT COLLATE "C" NOT NULL,
  entry_id          TEXT COLLATE "C" NOT NULL,
  status            TEXT COLLATE "C" NOT NULL CHECK (status IN ('pending', 'in_progress', 'applied', 'rejected', 'superseded')),
  kind              TEXT COLLATE "C" NOT NULL,
  reason            TEXT COLLATE "C" NOT NULL,
  flagged_by        TEXT COLLATE "C" NOT NULL,
  flagged_version   BIGINT           NOT NULL,
  created_at        BIGINT           NOT NULL,
  reports           TEXT COLLATE "C" NOT NULL,
  findings          TEXT COLLATE "C" NOT NULL,
  claimed_by        TEXT COLLATE "C" NOT NULL,
  lease_ends_at     BIGINT           NOT NULL,
  claim_token       TEXT COLLATE "C" NOT NULL,
  holder_key        TEXT COLLATE "C" NOT NULL,
  former_holders    TEXT COLLATE "C" NOT NULL,
  base_version      BIGINT           NOT NULL,
  last_report_read  BIGINT           NOT NULL,
  note              TEXT COLLATE "C" NOT NULL,
  closed_by         TEXT COLLATE "C" NOT NULL,
  closed_at         BIGINT           NOT NULL,
  closed_by_version BIGINT           NOT NULL,
  UNIQUE (workspace_id, id),
  CHECK (status <> 'in_progress' OR claim_token <> ''),
  FOREIGN KEY (workspace_id, entry_id) REFERENCES entries (workspace_id, id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX one_open_task_per_entry ON tasks (workspace_id, entry_id) WHERE status IN ('pending', 'in_progress');
CREATE INDEX open_tasks_by_age ON tasks (workspace_id, created_at, number) WHERE status IN ('pending', 'in_progress');
CREATE INDEX tasks_by_closing ON tasks (workspace_id, closed_at, number);
CREATE INDEX tasks_by_entry ON tasks (workspace_id, entry_id);

CREATE TABLE tombstones (
  workspace_id TEXT COLLATE "C" NOT NULL REFERENCES workspaces (id),
  entry_id     TEXT COLLATE "C" NOT NULL,
  origin_key   TEXT COLLATE "C" NOT NULL,
  purged_at    BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, entry_id)
);
CREATE INDEX tombstones_by_origin ON tombstones (workspace_id, origin_key);

-- The change feed. It holds no entry's or task's text, so a purge can leave it alone.
CREATE TABLE changes (
  workspace_id TEXT COLLATE "C" NOT NULL,
  position     BIGINT           NOT NULL,
  action       TEXT COLLATE "C" NOT NULL,
  entry_id     TEXT COLLATE "C" NOT NULL,
  version      BIGINT           NOT NULL,
  refresh_id   TEXT COLLATE "C" NOT NULL,
  person       TEXT COLLATE "C" NOT NULL,
  assistant    TEXT COLLATE "C" NOT NULL,
  created_at   BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, position)
);

-- The stretch of the change feed that each import wrote.
CREATE TABLE imports (
  workspace_id TEXT COLLATE "C" NOT NULL REFERENCES workspaces (id),
  after_change BIGINT           NOT NULL,
  last_change  BIGINT           NOT NULL,
  person       TEXT COLLATE "C" NOT NULL,
  undone       BOOLEAN          NOT NULL,
  PRIMARY KEY (workspace_id, after_change)
);

-- Results of writes that carried a request id, so that a retry is applied once.
CREATE TABLE requests (
  workspace_id TEXT COLLATE "C" NOT NULL REFERENCES workspaces (id),
  request_key  TEXT COLLATE "C" NOT NULL,
  result       TEXT COLLATE "C" NOT NULL,
  created_at   BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, request_key)
);
CREATE INDEX requests_by_age ON requests (workspace_id, created_at);

-- The remaining tables are derived from the live entries, in the transaction that changes them.

-- Each place where an entry applies, with enough to order entries without loading them.
CREATE TABLE places (
  workspace_id TEXT COLLATE "C" NOT NULL,
  path         TEXT COLLATE "C" NOT NULL,
  entry_number BIGINT           NOT NULL,
  tier         BIGINT           NOT NULL,
  globs        TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (workspace_id, path, entry_number)
);

-- How many entries of each kind are at a path (own), and at or below it (total).
CREATE TABLE nodes (
  workspace_id TEXT COLLATE "C" NOT NULL,
  depth        BIGINT           NOT NULL,
  path         TEXT COLLATE "C" NOT NULL,
  kind         TEXT COLLATE "C" NOT NULL,
  own          BIGINT           NOT NULL,
  total        BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, depth, path, kind)
);

-- The search package makes the terms. The lexemes find entries, and the terms are counted to rank them.
CREATE TABLE entry_terms (
  entry_number BIGINT           PRIMARY KEY,
  workspace_id TEXT COLLATE "C" NOT NULL,
  lexemes      TSVECTOR         NOT NULL,
  title_length BIGINT           NOT NULL,
  body_length  BIGINT           NOT NULL,
  title        TEXT COLLATE "C" NOT NULL,
  body         TEXT COLLATE "C" NOT NULL
);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX entry_terms_by_lexeme ON entry_terms USING gin (lexemes) WITH (gin_pending_list_limit = 256);

CREATE TABLE term_totals (
  workspace_id TEXT COLLATE "C" PRIMARY KEY,
  entries      BIGINT           NOT NULL,
  title_length BIGINT           NOT NULL,
  body_length  BIGINT           NOT NULL
);
