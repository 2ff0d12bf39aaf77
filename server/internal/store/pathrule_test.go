package store_test

import (
	"database/sql"
	"os"
	"testing"
	"time"

	"freshet/server/internal/app/pathrule"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// This test is here because only this package may use a database driver, which the fixture needs.
const pathruleVersion3 = `
PRAGMA journal_mode = WAL;
CREATE TABLE workspaces (id, name, local_root_path);
CREATE TABLE nodes (id, relative_path);
CREATE TABLE memories (id, node_id, title, content, status, created_at, updated_at);
CREATE TABLE rules (id, name, priority, scope_type, content, status, created_at, updated_at);
CREATE TABLE skills (id, name, description, content, status, created_at, updated_at);
CREATE TABLE node_rules (node_id, rule_id);
CREATE TABLE node_skills (node_id, skill_id);
CREATE TABLE refresh_tasks (subject_type, subject_id, kind, reason, status, resolved_note, created_at);`

const pathruleVersion14 = pathruleVersion3 + `
CREATE TABLE workspace_worktree_paths (local_root_path);
CREATE TABLE memory_related_paths (memory_id, path);
INSERT INTO nodes VALUES ('root', ''), ('web', '/apps/web'), ('api', '/api');
INSERT INTO memories VALUES ('m', 'web', 'Auth', 'Text', 'active', '2025-01-01T00:00:00Z', '2025-02-01T00:00:00.000Z'),
	('gone', '', 'Old', 'Text', 'archived', '2025-01-02T00:00:00Z', NULL),
	('huge', 'root', 'Huge', hex(zeroblob(200000)), 'active', '2025-01-03T00:00:00Z', NULL);
INSERT INTO memory_related_paths VALUES ('m', 'api/auth.go');
INSERT INTO rules VALUES ('r', 'Twice', 'high', 'folder', 'Text', 'active', '', '');
INSERT INTO node_rules VALUES ('web', 'r'), ('api', 'r'), ('missing', 'r');
INSERT INTO skills VALUES ('s', 'Nowhere', NULL, 'Text', 'active', '', '');
INSERT INTO refresh_tasks VALUES ('memory', 'm', 'drift', 'First', 'pending', NULL, '2025-03-01'),
	('memory', 'm', 'odd', 'See ~~~x := 1~~~', 'in_progress', NULL, '2025-03-02'),
	('memory', 'm', 'drift', 'Earlier', 'rejected', 'True', '2025-02-01'),
	('memory', 'gone', 'drift', 'Late', 'pending', NULL, ''),
	('rule', 'orphan', 'drift', 'x', 'pending', NULL, '');`

func writePathrule(t *testing.T, home Folder, name, script, root string) string {
	file := home.Sub(name).Path("pathrule.db")
	db := Must(sql.Open("sqlite3", file))
	Must(db.ExecContext(t.Context(), script+"INSERT INTO workspaces VALUES ('w', 'name', ?)", root))
	OK(t, db.Close())
	return file
}

func TestPathruleIsImportedAndNeverWritten(t *testing.T) {
	stores, repo := NewFolder(t), NewRepo(t)
	t.Setenv("PATHRULE_HOME", stores.Dir)
	_, _, err := pathrule.Find(t.Context(), repo.Dir)
	Refused(t, err, knowledge.NotFound, "PATHRULE_HOME")
	writePathrule(t, stores, "a-mirror", pathruleVersion3, repo.Dir)
	stores.Write("a-mirror/.mirror", "")
	writePathrule(t, stores, "b-shorter", pathruleVersion3, repo.Dir+"/..")
	file := writePathrule(t, stores, "c-ours", pathruleVersion14, repo.Dir)
	before := Must(os.ReadFile(file))

	s := sessionkit.New(t).In(repo.Sub("api"))
	imported := Must(s.ImportPathrule(t.Context(), false))
	again := Must(s.ImportPathrule(t.Context(), false))
	Equal(t, []any{imported.Created, imported.Problems[0].Code, again.Unchanged}, []any{4, knowledge.TooLarge, 4})
	Equal(t, Must(os.ReadFile(file)), before)

	records := Must(api.ExportRecords.Call(t.Context(), s, api.Page{})).Records
	auth, old, rule, skill := records[0], records[1], records[2], records[3]
	Equal(t, []any{string(auth.NodePath), auth.RelatedPaths, auth.UpdatedAt.Format(time.DateOnly)},
		[]any{"/apps/web", []knowledge.Path{"/api/auth.go"}, "2025-02-01"})
	Equal(t, []any{len(auth.Refreshes), auth.Refreshes[0].Note, auth.Refreshes[1].Reports[1].Reason},
		[]any{2, "True", "See (code left out)"})
	Equal(t, []any{old.Archived, old.Refreshes[0].Status}, []any{true, knowledge.Superseded})
	Equal(t, []any{string(rule.NodePath), rule.RelatedPaths, rule.Priority, string(skill.NodePath)},
		[]any{"/api", []knowledge.Path{"/apps/web"}, knowledge.High, "/"})
}
