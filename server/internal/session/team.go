package session

import (
	"context"
	"os"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/checkout"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/team"
)

// TeamStatus is what this machine knows of a checkout's team. Nothing is contacted to learn it.
type TeamStatus struct {
	// URL, Name and Email are empty unless it has joined one.
	URL   string `json:"url,omitzero"`
	Name  string `json:"name,omitzero"`
	Email string `json:"email,omitzero"`
	// Offered is the server that the repository names, if it has not been joined.
	Offered string `json:"offered,omitzero"`
}

// TeamStatus says which team the checkout is in, or could join.
func (s *Session) TeamStatus(context.Context, api.NoParams) (TeamStatus, error) {
	joined, err := s.Checkout.Team()
	kept, _ := s.home.credentialOf(joined) // an operation says what is wrong with it
	status := TeamStatus{URL: joined.URL, Name: joined.Name, Email: kept.Email}
	// Settings that cannot be read offer nothing, and `check` says what is wrong with them.
	if config, _ := formats.ReadConfig(s.Checkout); joined.URL == "" && config.Team != "" {
		status.Offered, _ = team.CleanOrigin(config.Team, true)
	}
	return status, err
}

// JoinParams has a checkout use the workspace that a token is for.
type JoinParams struct {
	URL string `json:"url"`
	// Token may be left out to join again with the one that is kept.
	Token     string `json:"token,omitzero"`
	AllowHTTP bool   `json:"allow_http,omitzero"`
	// Push uploads the local workspace, with its history.
	Push   bool `json:"push,omitzero"`
	DryRun bool `json:"dry_run,omitzero"`
}

// Joined is the team that was joined, or with DryRun would be.
type Joined struct {
	api.Team
	URL    string            `json:"url"`
	Pushed *api.ImportReport `json:"pushed,omitzero"`
	// LocalEntries counts the live entries of the local workspace, which is kept.
	LocalEntries int `json:"local_entries"`
	// Unrelated is set if the team's entries were written at commits that this repository does not have.
	Unrelated bool `json:"unrelated"`
	DryRun    bool `json:"dry_run"`
}

// KeptToken returns the token with which the checkout has joined an origin, or "".
func (s *Session) KeptToken(origin string) string {
	joined, _ := s.Checkout.Team()
	if kept, _ := s.home.credentialOf(joined); kept.URL == origin {
		return kept.Token
	}
	return ""
}

// JoinTeam points the checkout at a team's workspace, once the server has accepted the token and all that is pushed.
func (s *Session) JoinTeam(ctx context.Context, p JoinParams) (joined Joined, err error) {
	if joined.URL, err = team.CleanOrigin(p.URL, p.AllowHTTP); err != nil {
		return joined, err
	}
	client := team.Client{Origin: joined.URL, Token: strings.TrimSpace(p.Token)}
	if client.Token == "" {
		client.Token = s.KeptToken(joined.URL)
	}
	if !knowledge.IsSecret(client.Token) {
		return joined, knowledge.Errorf(knowledge.AuthRequired, "That is not a Freshet token, which is freshet_ and 40 letters and digits. Copy it whole, or ask an admin to invite you.")
	}
	if _, err := s.localID(); !s.found && err != nil {
		return joined, err
	}
	if joined.Team, err = api.DescribeTeam.Call(ctx, client, api.NoParams{}); err != nil {
		return joined, err
	}
	if !knowledge.IsID(joined.WorkspaceID) {
		return joined, knowledge.Errorf(knowledge.Offline, "%s did not answer as a Freshet server. Check the address.", joined.URL)
	}
	// A local workspace that is out of reach is no bar to joining. It is one to pushing, which says so.
	joined.LocalEntries, _ = countEntries(ctx, local{s})
	joined.Unrelated = s.isUnrelatedTo(ctx, client)
	if p.Push && !joined.Role.Includes(api.ImportRecords.Role) {
		return joined, knowledge.Errorf(knowledge.PermissionDenied, "A %s cannot push, so nothing was done. Join without pushing, or ask an admin for another role.", joined.Role)
	}
	if joined.DryRun = p.DryRun; p.Push {
		if joined.Pushed, err = s.push(ctx, client, p.DryRun); err != nil {
			return joined, err
		}
	}
	if p.DryRun {
		return joined, nil
	}
	return joined, s.remember(ctx, joined, client.Token)
}

// isUnrelatedTo catches the token of another repository's workspace. It is a hint: a shallow clone lacks commits too.
func (s *Session) isUnrelatedTo(ctx context.Context, client team.Client) bool {
	sample, _ := api.ExportRecords.Call(ctx, client, api.Page{Limit: 20}) // then there is no hint
	var commits []string
	for _, record := range sample.Records {
		for _, version := range record.Versions {
			if knowledge.IsID(version.Commit) {
				commits = append(commits, version.Commit+"\n")
			}
		}
	}
	if len(commits) == 0 || !s.Checkout.HasGit() {
		return false
	}
	known, err := s.Checkout.GitWithInput(ctx, strings.Join(commits, ""), "cat-file", "--batch-check")
	return err == nil && !strings.Contains(known, " commit ")
}

// push is one import, so it is made whole or not at all.
func (s *Session) push(ctx context.Context, client team.Client, dryRun bool) (*api.ImportReport, error) {
	params := api.RecordsParams{Records: []knowledge.Record{}, Push: true}
	err := exportFrom(ctx, local{s}, func(page formats.Export) error {
		params.Records = append(params.Records, page.Records...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, record := range params.Records {
		for i, task := range record.Refreshes {
			// A claim is on this machine's copy.
			if task.Status == knowledge.InProgress {
				record.Refreshes[i].Reopen()
			}
		}
	}
	op := api.ImportRecords
	if dryRun {
		op = api.PlanRecords
	}
	report, err := op.Call(ctx, client, params)
	return &report, err
}

func (s *Session) remember(ctx context.Context, joined Joined, token string) error {
	if !s.found {
		// Outside git, a local pointer is what marks the folder as a root.
		if _, err := s.Init(ctx, InitParams{}); err != nil {
			return err
		}
	}
	pointer := checkout.TeamPointer{URL: joined.URL, WorkspaceID: joined.WorkspaceID, Name: joined.Name, Credential: knowledge.NewToken()}
	previous, _ := s.Checkout.Team() // a damaged pointer is what this replaces
	if previous.URL == pointer.URL && previous.WorkspaceID == pointer.WorkspaceID {
		// Another home may share this checkout, as a dev container's does, and have its own token under that name.
		pointer.Credential = previous.Credential
	}
	if err := s.home.saveCredential(pointer.Credential, credential{URL: joined.URL, Token: token, Email: joined.Email}); err != nil {
		return err
	}
	err := s.Checkout.PointToTeam(pointer)
	if err == nil && previous.Credential != "" && previous.Credential != pointer.Credential {
		_ = os.Remove(s.home.credentialFile(previous.Credential)) // it may be in another home
	}
	return err
}

// LeaveTeam returns the checkout to its local workspace, forgets the token, and says which team it was in. The membership stays.
func (s *Session) LeaveTeam(context.Context, api.NoParams) (TeamStatus, error) {
	joined, _ := s.Checkout.Team() // a damaged pointer can be left too
	err := s.Checkout.ForgetTeam()
	if err == nil && joined.Credential != "" {
		_ = os.Remove(s.home.credentialFile(joined.Credential)) // it may be in another home
	}
	return TeamStatus{URL: joined.URL, Name: joined.Name}, err
}

// ConsoleLink signs a browser in, once.
type ConsoleLink struct {
	URL string `json:"url"`
}

// ConsoleLink makes a link to the team's console.
func (s *Session) ConsoleLink(ctx context.Context, _ api.NoParams) (ConsoleLink, error) {
	joined, err := s.Checkout.Team()
	if err != nil {
		return ConsoleLink{}, err
	}
	link, err := api.CreateConsoleLink.Call(ctx, s, api.NoParams{})
	return ConsoleLink{joined.URL + team.LinkPath + "?code=" + link.Secret}, err
}

// refuseInTeam keeps a change of local workspace from seeming to do nothing.
func (s *Session) refuseInTeam() error {
	joined, err := s.Checkout.Team()
	if joined.URL != "" {
		return knowledge.Errorf(knowledge.Conflict, "This repository uses the team's workspace at %s. Run `freshet team leave` first.", joined.URL)
	}
	return err
}
