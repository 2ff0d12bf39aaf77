CREATE TABLE members (
  workspace_id TEXT   NOT NULL REFERENCES workspaces (id),
  email        TEXT   NOT NULL,
  role         TEXT   NOT NULL CHECK (role IN ('viewer', 'member', 'admin', 'owner')),
  created_at   BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, email)
);

-- To revoke a token is to delete it. One goes with its member, and with the token that it was made with.
CREATE TABLE tokens (
  workspace_id TEXT   NOT NULL,
  id           TEXT   NOT NULL,
  secret_hash  TEXT   NOT NULL UNIQUE,
  email        TEXT   NOT NULL,
  kind         TEXT   NOT NULL,
  name         TEXT   NOT NULL,
  parent_id    TEXT,
  created_at   BIGINT NOT NULL,
  expires_at   BIGINT NOT NULL,
  PRIMARY KEY (workspace_id, id),
  FOREIGN KEY (workspace_id, email) REFERENCES members (workspace_id, email) ON DELETE CASCADE,
  FOREIGN KEY (workspace_id, parent_id) REFERENCES tokens (workspace_id, id) ON DELETE CASCADE
);
