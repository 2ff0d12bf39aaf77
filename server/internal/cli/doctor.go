package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/doctor"
)

func (a *application) doctorCommand() *cobra.Command {
	return a.command("doctor", "Check the store, git and each assistant, and say how to mend them", "freshet doctor", a.runDoctor)
}

func (a *application) runDoctor(ctx context.Context, s *app.Session, _ []string) error {
	user, err := userPlace()
	if err != nil {
		return err
	}
	found := doctor.Examine(ctx, s, user, Version)
	if err := a.show(object{"checks": found}, func(p *printer) { p.diagnoses(found) }); err != nil {
		return err
	}
	if slices.ContainsFunc(found, func(d doctor.Diagnosis) bool { return d.Status == doctor.Problem }) {
		return exitCode(exitRefused)
	}
	return nil
}

func (p *printer) diagnoses(found []doctor.Diagnosis) {
	colours := map[string]style{doctor.Healthy: green, doctor.Caution: yellow, doctor.Problem: red}
	for _, d := range found {
		p.linef("%s  %s %s", styled{colours[d.Status], fmt.Sprintf("%-7s", d.Status)}, styled{bold, d.Subject + ":"}, d.Message)
		if d.Fix != "" {
			p.linef("         %s", d.Fix)
		}
	}
}
