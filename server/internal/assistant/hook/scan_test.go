package hook

import (
	"testing"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestOneScanRunsAtATimeAndTakesWhatIsQueuedMeanwhile(t *testing.T) {
	w := newWorld(t)
	scan := ScanOf(w.home.CacheDir(), w.session().Checkout)
	add := func(path knowledge.Path) bool { return Must(scan.Add(t.Context(), [][]knowledge.Path{{path}, {path}})) }
	Equal(t, add("/web"), true)
	checks := 0
	var open func() (*app.Session, error)
	open = func() (*app.Session, error) {
		checks++
		if checks == 1 {
			Equal(t, add("/lib"), false)
			OK(t, scan.Run(t.Context(), open))
			Equal(t, checks, 1)
		}
		return app.Open(t.Context(), w.home, w.repo.Dir, workspace.Options{})
	}
	OK(t, scan.Run(t.Context(), open))
	Equal(t, []any{checks, add("/web")}, []any{2, true})
}
