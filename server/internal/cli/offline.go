package cli

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/team/replica"
)

// freshness says whether the command was answered from this machine's copy of a team's workspace.
func (a *application) freshness() api.Freshness {
	if a.workspace == nil {
		return api.Freshness{}
	}
	return a.workspace.Freshness()
}

func (a *application) noteOffline() {
	freshness := a.freshness()
	if !freshness.Offline || a.asJSON {
		return
	}
	p := newPrinter(a.Err)
	p.linef("%s the team's server is not answering, so this is from this machine's copy, as of %s.",
		styled{yellow, "Offline:"}, localTime(freshness.AsOf))
	if copied, inTeam := a.workspace.Replica(); inTeam && copied.Queued() > 0 {
		p.linef("%s queued, and will reach the team when its server is back.", knowledge.Count(copied.Queued(), "flag is", "flags are"))
	}
}

func (p *printer) setAside(all []replica.SetAside) {
	for _, kept := range all {
		p.linef("%s %s", styled{yellow, "Set aside:"}, kept.Problem())
		p.linef("%s", kept.Advice())
	}
}
