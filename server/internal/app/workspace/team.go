package workspace

import (
	"context"
	"strings"
	"time"

	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/team"
	"freshet/server/internal/team/replica"
)

// TeamStatus is what this machine knows of a checkout's team. Nothing is contacted to learn it.
type TeamStatus struct {
	// URL, Name and Email are empty unless it has joined one.
	URL   string `json:"url,omitzero"`
	Name  string `json:"name,omitzero"`
	Email string `json:"email,omitzero"`
	// Offered is the server that the repository names, if it has not been joined.
	Offered string `json:"offered,omitzero"`
	// CopiedAt is when this machine's copy was last known to equal the server. Queued counts the flags that wait for the server.
	CopiedAt time.Time `json:"copied_at,omitzero"`
	Queued   int       `json:"queued_flags,omitzero"`
	// SetAside is what the server has lost by going back to a backup.
	SetAside []replica.SetAside `json:"set_aside,omitzero"`
}

// TeamStatus says which team the checkout is in, or could join.
func (c *Caller) TeamStatus(ctx context.Context, _ api.NoParams) (TeamStatus, error) {
	joined, err := c.folder.Checkout.Team()
	kept, _ := c.home.Credential(joined) // an operation says what is wrong with it
	status := TeamStatus{URL: joined.URL, Name: joined.Name, Email: kept.Email}
	// Settings that cannot be read offer nothing, and `check` says what is wrong with them.
	if config, _ := c.folder.Checkout.Config(); joined.URL == "" && config.Team != "" {
		status.Offered, _ = team.CleanAddress(config.Team, true)
	}
	if copied, inTeam := c.Replica(); inTeam {
		status.CopiedAt, status.Queued = copied.Freshness(ctx).AsOf, copied.Queued()
	}
	status.SetAside = c.SetAside(ctx)
	return status, err
}

// SetAside lists what this machine has kept of what the team's server has lost. Only a call to the server finds out about a restore.
func (c *Caller) SetAside(ctx context.Context) []replica.SetAside {
	if copied, inTeam := c.Replica(); inTeam {
		return copied.SetAside(ctx)
	}
	return nil
}

// JoinParams has a checkout use the workspace that a token is for.
type JoinParams struct {
	URL string `json:"url"`
	// Token may be left out to join again with the one that is kept.
	Token     string `json:"token,omitzero"`
	AllowHTTP bool   `json:"allow_http,omitzero"`
	// Push uploads the local workspace, with its history.
	Push bool `json:"push,omitzero"`
	// Personal has it also upload the entries that came from personal files.
	Personal bool `json:"personal,omitzero"`
	DryRun   bool `json:"dry_run,omitzero"`
}

// Joined is the team that was joined, or with DryRun would be.
type Joined struct {
	api.Team
	URL    string            `json:"url"`
	Pushed *api.ImportReport `json:"pushed,omitzero"`
	// Uploads names the entries that a push sends, and LeftOut those that it keeps back as personal.
	Uploads []Upload `json:"uploads,omitzero"`
	LeftOut []Upload `json:"left_out,omitzero"`
	// TaskUploads names the tasks on sections that it sends.
	TaskUploads []Upload `json:"task_uploads,omitzero"`
	// LocalEntries counts the live entries of the local workspace, which is kept.
	LocalEntries int `json:"local_entries"`
	// Unrelated is set if the team's entries were written at commits that this repository does not have.
	Unrelated bool `json:"unrelated"`
	DryRun    bool `json:"dry_run"`
}

// KeptToken returns the token with which the checkout has joined an address, or "".
func (c *Caller) KeptToken(address string) string {
	joined, _ := c.folder.Checkout.Team()
	if kept, _ := c.home.Credential(joined); kept.URL == address {
		return kept.Token
	}
	return ""
}

// Join points the checkout at a team's workspace, once the server has accepted the token and all that is pushed.
func (c *Caller) Join(ctx context.Context, p JoinParams) (joined Joined, err error) {
	if joined.URL, err = team.CleanAddress(p.URL, p.AllowHTTP); err != nil {
		return joined, err
	}
	client := team.Client{Address: joined.URL, Token: strings.TrimSpace(p.Token)}
	if client.Token == "" {
		client.Token = c.KeptToken(joined.URL)
	}
	if !knowledge.IsSecret(client.Token) {
		return joined, knowledge.Errorf(knowledge.AuthRequired,
			"That is not a Freshet token, which is freshet_ and 40 letters and digits. Copy it whole, or ask an admin to invite you.")
	}
	if _, err := c.localID(ctx); !c.folder.IsMarked && err != nil {
		return joined, err
	}
	if joined.Team, err = api.DescribeTeam.Call(ctx, client, api.NoParams{}); err != nil {
		return joined, err
	}
	if !knowledge.IsID(joined.WorkspaceID) {
		return joined, knowledge.Errorf(knowledge.Offline, "%s did not answer as a Freshet server. Check the address.", joined.URL)
	}
	// A local workspace that is out of reach is no bar to joining. It is one to pushing, which says so.
	joined.LocalEntries, _ = countEntries(ctx, local{c})
	joined.Unrelated = c.isUnrelatedTo(ctx, client)
	if p.Push && !joined.Role.Includes(api.ImportRecords.Role) {
		return joined, knowledge.Errorf(knowledge.PermissionDenied,
			"A %s cannot push, so nothing was done. Join without pushing, or ask an admin for another role.", joined.Role)
	}
	joined.DryRun = p.DryRun
	if p.Push {
		if err := c.push(ctx, client, p, &joined); err != nil {
			return joined, err
		}
	}
	if p.DryRun {
		return joined, nil
	}
	if err := c.pointToTeam(ctx, joined, client.Token); err != nil {
		return joined, err
	}
	c.contact.outage.Store(nil)
	if copied, inTeam := c.Replica(); inTeam {
		_ = copied.CatchUp(ctx) // the checkout has joined, and any later call goes on with the copy
	}
	return joined, nil
}

// isUnrelatedTo catches the token of another repository's workspace. It is a hint: a shallow clone lacks commits too.
func (c *Caller) isUnrelatedTo(ctx context.Context, client team.Client) bool {
	sample, _ := api.ExportRecords.Call(ctx, client, api.Page{Limit: 20}) // then there is no hint
	var commits []string
	for _, record := range sample.Records {
		for _, version := range record.Versions {
			if knowledge.IsID(version.Commit) {
				commits = append(commits, version.Commit+"\n")
			}
		}
	}
	if len(commits) == 0 || !c.folder.Checkout.HasGit() {
		return false
	}
	known, err := c.folder.Checkout.GitWithInput(ctx, strings.Join(commits, ""), "cat-file", "--batch-check")
	return err == nil && !strings.Contains(known, " commit ")
}

func (c *Caller) pointToTeam(ctx context.Context, joined Joined, token string) error {
	if !c.folder.IsMarked {
		// Outside git, a local pointer is what marks the folder as a root.
		if _, err := c.Init(ctx, InitParams{}); err != nil {
			return err
		}
	}
	pointer := checkout.TeamPointer{URL: joined.URL, WorkspaceID: joined.WorkspaceID, Name: joined.Name, Credential: knowledge.NewToken()}
	previous, _ := c.folder.Checkout.Team() // a damaged pointer is what this replaces
	if previous.WorkspaceID == pointer.WorkspaceID {
		// The copy goes by this name too, and must outlast a server that is restored at a new address.
		// Another home may share this checkout, as a dev container's does, and have its own token under that name.
		pointer.Credential = previous.Credential
	}
	credential := home.Credential{URL: joined.URL, Token: token, Email: joined.Email}
	if err := c.home.SaveCredential(pointer.Credential, credential); err != nil {
		return err
	}
	err := c.folder.Checkout.PointToTeam(pointer)
	if err == nil && previous.Credential != pointer.Credential {
		c.home.ForgetCredential(previous.Credential)
	}
	return err
}

// Leave returns the checkout to its local workspace, forgets the token and the copy, and says which team it was in.
// The membership stays, and so do queued flags and what was set aside, for the next join.
func (c *Caller) Leave(ctx context.Context, _ api.NoParams) (TeamStatus, error) {
	joined, _ := c.folder.Checkout.Team() // a damaged pointer can be left too
	left := TeamStatus{URL: joined.URL, Name: joined.Name, SetAside: c.SetAside(ctx)}
	if copied, inTeam := c.Replica(); inTeam {
		left.Queued = copied.Queued()
	}
	err := c.folder.Checkout.ForgetTeam()
	if err == nil {
		c.home.ForgetCredential(joined.Credential)
	}
	return left, err
}

// ConsoleLink signs a browser in, once.
type ConsoleLink struct {
	URL string `json:"url"`
}

// ConsoleLink makes a link to the team's console.
func (c *Caller) ConsoleLink(ctx context.Context, _ api.NoParams) (ConsoleLink, error) {
	joined, err := c.folder.Checkout.Team()
	if err != nil {
		return ConsoleLink{}, err
	}
	link, err := api.CreateConsoleLink.Call(ctx, c, api.NoParams{})
	return ConsoleLink{joined.URL + team.LinkPath + "?code=" + link.Secret}, err
}

// refuseInTeam keeps a change of local workspace from seeming to do nothing.
func (c *Caller) refuseInTeam() error {
	joined, err := c.folder.Checkout.Team()
	if joined.URL != "" {
		return knowledge.Errorf(knowledge.Conflict,
			"This repository uses the team's workspace at %s. Run `freshet team leave` first.", joined.URL)
	}
	return err
}
