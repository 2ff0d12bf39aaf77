package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) membersCommand() *cobra.Command {
	return a.command("members", "List the team's members", "freshet team members",
		func(ctx context.Context, s *app.Session, _ []string) error {
			return callAndShow(ctx, a, s, api.ListMembers, api.NoParams{}, func(p *printer, list api.MemberList) {
				var rows [][]styled
				for _, m := range list.Members {
					rows = append(rows, []styled{{plain, m.Email}, {plain, string(m.Role)}, {dim, localTime(m.CreatedAt)}})
				}
				p.table([]string{"EMAIL", "ROLE", "SINCE"}, rows)
			})
		})
}

func (a *application) inviteCommand() *cobra.Command {
	var params api.RoleParams
	command := a.command("invite EMAIL", "Add a member, or give one a new token", "freshet team invite dev@example.com --role member",
		func(ctx context.Context, s *app.Session, args []string) error {
			params.Email = args[0]
			before, _ := api.ListMembers.Call(ctx, s, api.NoParams{}) // the invitation says what is wrong
			invited, err := api.InviteMember.Call(ctx, s, params)
			for _, member := range before.Members {
				if err == nil && member.Email == invited.Email && member.Role != invited.Role {
					newPrinter(a.Err).linef("%s was in the team already. Their role has changed from %s to %s.",
						member.Email, member.Role, invited.Role)
				}
			}
			joined, _ := s.Checkout.Team() // the call has read it
			return a.showInvited(invited, joined.URL, err)
		})
	enumFlag(command, &params.Role, "role", "what they may do", params.Role.Values())
	require(command, "role")
	return command
}

func (a *application) showInvited(invited api.Invited, url string, err error) error {
	if err != nil {
		return err
	}
	return a.show(invited, func(p *printer) {
		p.linef("%s has the role %s in %s (workspace %s). Their token is shown only now:", invited.Email, invited.Role,
			styled{bold, invited.Name}, invited.WorkspaceID)
		p.linef("\n  %s\n", styled{cyan, invited.Token})
		p.linef("In their clone they run `freshet team join %s`, which asks for it.", url)
	})
}

func (a *application) roleCommand() *cobra.Command {
	return a.command("role EMAIL ROLE", "Change a member's role", "freshet team role dev@example.com admin",
		func(ctx context.Context, s *app.Session, args []string) error {
			params := api.RoleParams{MemberParams: api.MemberParams{Email: args[0]}, Role: knowledge.Role(args[1])}
			return callAndShow(ctx, a, s, api.SetRole, params, func(p *printer, m knowledge.Member) {
				p.linef("%s now has the role %s.", m.Email, m.Role)
			})
		})
}

func (a *application) revokeCommand() *cobra.Command {
	return a.command("revoke EMAIL", "Remove a member, and end their tokens at once", "freshet team revoke dev@example.com",
		func(ctx context.Context, s *app.Session, args []string) error {
			return callAndShow(ctx, a, s, api.RevokeMember, api.MemberParams{Email: args[0]}, func(p *printer, m knowledge.Member) {
				p.linef("Removed %s. Their tokens no longer work, and what they wrote stays.", m.Email)
			})
		})
}

func (a *application) tokenCommand() *cobra.Command {
	var params api.TokenParams
	create := a.command("create NAME", "Make yourself another token",
		"freshet team token create laptop\nfreshet team token create 'Cloud agent' --assistant",
		func(ctx context.Context, s *app.Session, args []string) error {
			params.Name = args[0]
			return callAndShow(ctx, a, s, api.CreateToken, params, func(p *printer, issued api.Issued) {
				newPrinter(a.Err).linef("Token %s is shown only now.", issued.ID)
				p.linef("%s", issued.Secret)
			})
		})
	create.Flags().BoolVar(&params.Assistant, "assistant", false, "its holder acts as your assistant, and cannot purge or manage the team")
	list := a.command("list", "List your tokens, and those of the members you manage", "freshet team token list",
		func(ctx context.Context, s *app.Session, _ []string) error {
			return callAndShow(ctx, a, s, api.ListTokens, api.NoParams{}, func(p *printer, list api.TokenList) {
				var rows [][]styled
				for _, t := range list.Tokens {
					rows = append(rows, []styled{
						{cyan, t.ID}, {plain, t.Email}, {plain, string(t.Kind)}, {plain, t.Name}, {dim, localTime(t.CreatedAt)},
					})
				}
				p.table([]string{"ID", "MEMBER", "KIND", "NAME", "MADE"}, rows)
			})
		})
	revoke := a.command("revoke TOKEN_ID", "End one token at once", "freshet team token revoke 5hq2w8m1zc",
		func(ctx context.Context, s *app.Session, args []string) error {
			if isTerminal(a.In) && !a.asJSON && !a.agreesToLockOut(ctx, s, args[0]) {
				return knowledge.Errorf(knowledge.PermissionDenied, "Nothing was changed. `freshet team token create` makes another first.")
			}
			return callAndShow(ctx, a, s, api.RevokeToken, api.TokenID{ID: args[0]}, func(p *printer, t knowledge.Token) {
				p.linef("Revoked \"%s\", of %s.", t.Name, t.Email)
			})
		})
	return parent("token", "Manage tokens", create, list, revoke)
}

// agreesToLockOut asks before the caller's only personal token is revoked. For any other token it asks nothing.
func (a *application) agreesToLockOut(ctx context.Context, s *app.Session, tokenID string) bool {
	// If either fails, so does the revocation, which says why.
	me, _ := api.DescribeTeam.Call(ctx, s, api.NoParams{})
	list, _ := api.ListTokens.Call(ctx, s, api.NoParams{})
	mine := slices.DeleteFunc(list.Tokens, func(t knowledge.Token) bool { return t.Email != me.Email || t.Kind != knowledge.PersonalToken })
	if len(mine) != 1 || mine[0].ID != tokenID {
		return true
	}
	return a.confirm(ctx, "That is your only personal token, and you will be locked out of the team. Revoke it?")
}
