package doctor

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/check/guard"
	"freshet/server/internal/knowledge"
)

// checkSettings looks for what in the committed settings is broken, or has no effect.
func (d *doctor) checkSettings(ctx context.Context) {
	config, _ := d.session.Checkout.Config() // loading the guards meets the same error
	for _, remark := range config.Remarks() {
		d.say("Settings", Caution, "", "%s", remark)
	}
	set, problems := guard.Load(d.session.Checkout)
	for _, problem := range problems {
		d.say("Guards", Problem, "", "%v", problem)
	}
	if len(set.Guards) == 0 {
		return
	}
	d.say("Guards", Healthy, "", "%s.", knowledge.Count(len(set.Guards), "holds", "hold"))
	files, err := d.session.Checkout.Files(ctx)
	if err != nil {
		return // that is told of git
	}
	for _, g := range set.Guards {
		if !slices.ContainsFunc(files, g.Covers) {
			d.say("Guards", Caution, "A glob starts at the root, so write **/*.go for Go files at any depth.",
				"The guard on %s matches no file that git lists, so it stops only new or ignored ones.", strings.Join(g.Globs, ", "))
		}
	}
}
