package checkout

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// TeamPointer names the team that a checkout has joined. It is beside the local pointer, which it overrides, and holds no token.
type TeamPointer struct {
	URL         string `json:"url"`
	WorkspaceID string `json:"workspace_id"`
	Name        string `json:"name"`
	// Credential names the token's file in the user's data folder.
	Credential string `json:"credential"`
}

// teamFiles lists where the pointer may be. A folder that joined before it had git stays joined.
func (c Checkout) teamFiles() []string {
	inFolder := filepath.Join(filepath.Dir(folderPointer(c.Root)), "team")
	if !c.HasGit() {
		return []string{inFolder}
	}
	files := []string{filepath.Join(c.CommonDir, "freshet-team")}
	if exists(folderPointer(c.Root)) {
		files = append(files, inFolder)
	}
	return files
}

// Team returns the checkout's team, or the zero value if it has joined none.
func (c Checkout) Team() (team TeamPointer, err error) {
	for _, file := range c.teamFiles() {
		data, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) || (err != nil && !isDir(filepath.Dir(file))) {
			continue
		}
		if err != nil || json.Unmarshal(data, &team) != nil || !knowledge.IsID(team.WorkspaceID) || !knowledge.IsID(team.Credential) {
			return TeamPointer{}, knowledge.Errorf(knowledge.NoWorkspace,
				"The team pointer %s cannot be read. Run `freshet team join URL` again, or `freshet team leave`.", file)
		}
		break
	}
	return team, nil
}

// PointToTeam has the checkout use a team's workspace.
func (c Checkout) PointToTeam(team TeamPointer) error {
	data, _ := json.Marshal(team) // strings always encode
	if err := textfile.WriteOwn(c.teamFiles()[0], append(data, '\n'), textfile.Shared); err != nil {
		return knowledge.Errorf(knowledge.PermissionDenied, "Cannot write the team pointer (%v). Check that the folder is writable.", err)
	}
	return nil
}

// ForgetTeam returns the checkout to its local workspace.
func (c Checkout) ForgetTeam() error {
	for _, file := range c.teamFiles() {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return knowledge.Errorf(knowledge.PermissionDenied,
				"Cannot remove the team pointer (%v). Check that the folder is writable.", err)
		}
	}
	return nil
}
