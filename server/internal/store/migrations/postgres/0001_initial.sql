-- The search package makes the terms. The lexemes find entries, and the terms are counted to rank them.
CREATE TABLE entry_terms (
  entry_number BIGINT   PRIMARY KEY,
  workspace_id TEXT     NOT NULL,
  lexemes      TSVECTOR NOT NULL,
  title_length INTEGER  NOT NULL,
  body_length  INTEGER  NOT NULL,
  title        TEXT     NOT NULL,
  body         TEXT     NOT NULL
);
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX entry_terms_by_lexeme ON entry_terms USING gin (lexemes) WITH (gin_pending_list_limit = 256);

CREATE TABLE term_totals (
  workspace_id TEXT    PRIMARY KEY,
  entries      INTEGER NOT NULL,
  title_length INTEGER NOT NULL,
  body_length  INTEGER NOT NULL
);
