package knowledge

import (
	"crypto/sha256"
	"encoding/hex"
	"net/mail"
	"slices"
	"strings"
	"time"
)

// Role is what a member of a team may do. Each may do all that the one before it may.
type Role string

// The roles.
const (
	ViewerRole Role = "viewer"
	MemberRole Role = "member"
	AdminRole  Role = "admin"
	OwnerRole  Role = "owner"
)

// Values lists every role, lowest first.
func (Role) Values() []string { return Names(ViewerRole, MemberRole, AdminRole, OwnerRole) }

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool {
	return slices.Index(r.Values(), string(r)) >= slices.Index(r.Values(), string(other))
}

// Manager is the lowest role that may give or take away r.
func (r Role) Manager() Role {
	if r.Includes(AdminRole) {
		return OwnerRole
	}
	return AdminRole
}

// Member is a person in a team's workspace.
type Member struct {
	Email     string    `json:"email"`
	Role      Role      `json:"role"`
	CreatedAt time.Time `json:"created_at"`
}

// CleanEmail returns an address as members are known by it. Freshet sends no mail.
func CleanEmail(raw string) (string, error) {
	email, err := CleanLine("email", strings.ToLower(raw))
	if err != nil {
		return "", err
	}
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return "", Errorf(InvalidArgs, "%s is not an email address. Write it like name@example.com.", Quote(raw))
	}
	return email, nil
}

// TokenKind says what a token is good for.
type TokenKind string

// Whoever holds an AssistantToken acts as an assistant, whatever they claim. A LinkToken is
// exchanged once for a SessionToken, which is a browser's cookie; neither opens the API.
const (
	PersonalToken  TokenKind = "personal"
	AssistantToken TokenKind = "assistant"
	LinkToken      TokenKind = "link"
	SessionToken   TokenKind = "session"
)

// Values lists every kind of token.
func (TokenKind) Values() []string {
	return Names(PersonalToken, AssistantToken, LinkToken, SessionToken)
}

// Token describes a secret that stands for a member. The secret itself is never stored.
type Token struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Kind      TokenKind `json:"kind"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// ParentID is the token that this one was made with, and ends with.
	ParentID string `json:"-"`
}

// The prefix lets secret scanners, and people, tell what has leaked.
const secretPrefix, secretLength = "freshet_", 40

// NewSecret returns a token's secret, of 200 random bits.
func NewSecret() string { return secretPrefix + randomText(secretLength) }

// IsSecret reports whether text has the form of a token's secret.
func IsSecret(text string) bool {
	random, ok := strings.CutPrefix(text, secretPrefix)
	return ok && len(random) == secretLength && IsID(random)
}

// HashSecret is what is stored of a secret. It is random and long, so a fast hash is enough.
func HashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
