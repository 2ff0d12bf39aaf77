CREATE TABLE members (
  workspace_id TEXT COLLATE "C" NOT NULL REFERENCES workspaces (id),
  email        TEXT COLLATE "C" NOT NULL,
  role         TEXT COLLATE "C" NOT NULL CHECK (role IN ('viewer', 'member', 'admin', 'owner')),
  created_at   BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, email)
);

-- To revoke a token is to delete it. One goes with its member, and with the token that it was made with.
CREATE TABLE tokens (
  workspace_id TEXT COLLATE "C" NOT NULL,
  id           TEXT COLLATE "C" NOT NULL,
  secret_hash  TEXT COLLATE "C" NOT NULL UNIQUE,
  email        TEXT COLLATE "C" NOT NULL,
  kind         TEXT COLLATE "C" NOT NULL,
  name         TEXT COLLATE "C" NOT NULL,
  parent_id    TEXT COLLATE "C",
  created_at   BIGINT           NOT NULL,
  expires_at   BIGINT           NOT NULL,
  PRIMARY KEY (workspace_id, id),
  FOREIGN KEY (workspace_id, email) REFERENCES members (workspace_id, email) ON DELETE CASCADE,
  FOREIGN KEY (workspace_id, parent_id) REFERENCES tokens (workspace_id, id) ON DELETE CASCADE
);
