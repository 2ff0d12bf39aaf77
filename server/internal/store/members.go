package store

import (
	"context"
	"time"

	"freshet/server/internal/knowledge"
)

func (tx *Tx) membersWhere(c *conditions) ([]knowledge.Member, error) {
	return queryRows(tx, func(m *knowledge.Member) []any { return []any{&m.Email, &m.Role, fromMillis{&m.CreatedAt}} },
		"SELECT email, role, created_at FROM members"+c.String()+"ORDER BY email", c.args...)
}

// Members lists the workspace's members by address.
func (tx *Tx) Members() ([]knowledge.Member, error) {
	return tx.membersWhere(where("workspace_id = ?", tx.workspace))
}

// Member returns one member.
func (tx *Tx) Member(email string) (knowledge.Member, bool, error) {
	return first(tx.membersWhere(where("workspace_id = ? AND email = ?", tx.workspace, email)))
}

// CountOwners counts the members who are owners.
func (tx *Tx) CountOwners() (int, error) {
	return queryValue[int](tx, "SELECT count(*) FROM members WHERE workspace_id = ? AND role = 'owner'", tx.workspace)
}

// SaveMember adds a member, or changes their role.
func (tx *Tx) SaveMember(m knowledge.Member) error {
	return tx.exec(`INSERT INTO members (workspace_id, email, role, created_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (workspace_id, email) DO UPDATE SET role = excluded.role`, tx.workspace, m.Email, m.Role, toMillis(m.CreatedAt))
}

// RemoveMember removes a member, with their tokens.
func (tx *Tx) RemoveMember(email string) error {
	return tx.exec("DELETE FROM members WHERE workspace_id = ? AND email = ?", tx.workspace, email)
}

// Grant is a token, and what its member may do now.
type Grant struct {
	knowledge.Token
	WorkspaceID string
	Role        knowledge.Role
}

func (tx *Tx) grantsWhere(c *conditions, order string, now time.Time) ([]Grant, error) {
	c.and("(expires_at = 0 OR expires_at > ?)", toMillis(now))
	columns := func(g *Grant) []any {
		return []any{
			&g.WorkspaceID, &g.Role, &g.ID, &g.Email, &g.Kind, &g.Name, &g.ParentID, fromMillis{&g.CreatedAt}, fromMillis{&g.ExpiresAt},
		}
	}
	return queryRows(tx, columns, `SELECT t.workspace_id, role, id, t.email, kind, name, coalesce(parent_id, ''), t.created_at, expires_at
		FROM tokens t JOIN members m ON m.workspace_id = t.workspace_id AND m.email = t.email`+c.String()+order, c.args...)
}

// GrantOf finds a token by its secret's hash, in whichever workspace it is.
func (db *DB) GrantOf(ctx context.Context, secretHash string, now time.Time) (grant Grant, found bool, err error) {
	err = db.ReadOne(ctx, "", func(tx *Tx) (err error) {
		grant, found, err = first(tx.grantsWhere(where("secret_hash = ?", secretHash), "", now))
		return err
	})
	return grant, found, err
}

// Grant finds a token by its id.
func (tx *Tx) Grant(tokenID string, now time.Time) (Grant, bool, error) {
	return first(tx.grantsWhere(where("t.workspace_id = ? AND id = ?", tx.workspace, tokenID), "", now))
}

// Grants lists the workspace's tokens, by member and then age.
func (tx *Tx) Grants(now time.Time) ([]Grant, error) {
	return tx.grantsWhere(where("t.workspace_id = ?", tx.workspace), "ORDER BY t.email, t.created_at, id", now)
}

// AddToken stores a token, and forgets those that have expired.
func (tx *Tx) AddToken(t knowledge.Token, secretHash string) error {
	err := tx.exec("DELETE FROM tokens WHERE workspace_id = ? AND expires_at BETWEEN 1 AND ?", tx.workspace, toMillis(t.CreatedAt))
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO tokens (workspace_id, id, secret_hash, email, kind, name, parent_id, created_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?)`,
		tx.workspace, t.ID, secretHash, t.Email, t.Kind, t.Name, t.ParentID, toMillis(t.CreatedAt), toMillis(t.ExpiresAt))
}

// RemoveToken revokes a token, and those that were made with it.
func (tx *Tx) RemoveToken(id string) error {
	return tx.exec("DELETE FROM tokens WHERE workspace_id = ? AND id = ?", tx.workspace, id)
}
