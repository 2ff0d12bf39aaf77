-- FTS4, because FTS5 needs a build tag. The search package makes the terms. The docid is
-- the entry's number, and the "language" is its workspace's, which keeps their indexes apart.
CREATE VIRTUAL TABLE entry_terms USING fts4 (title, body, languageid="workspace", tokenize=simple);
