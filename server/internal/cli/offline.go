package cli

import "freshet/server/internal/api"

// freshness says whether the command was answered from this machine's copy of a team's workspace.
func (a *app) freshness() api.Freshness {
	if a.workspace == nil {
		return api.Freshness{}
	}
	return a.workspace.Freshness()
}

func (a *app) noteOffline() {
	if freshness := a.freshness(); freshness.Offline && !a.asJSON {
		newPrinter(a.Err).linef("%s the team's server is not answering, so this is from this machine's copy, as of %s.",
			styled{yellow, "Offline:"}, localTime(freshness.AsOf))
	}
}
