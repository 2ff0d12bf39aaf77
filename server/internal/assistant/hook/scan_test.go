package hook

import (
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/workspace"
)

func TestOneScanRunsAtATimeAndTakesWhatIsQueuedMeanwhile(t *testing.T) {
	w := newWorld(t)
	scan := ScanOf(w.home.CacheDir(), w.session().Checkout)
	add := func(path knowledge.Path) bool { return Must(scan.Add(t.Context(), [][]knowledge.Path{{path}, {path}})) }
	Equal(t, add("/web"), true)
	checks := 0
	var open func() (*session.Session, error)
	open = func() (*session.Session, error) {
		checks++
		if checks == 1 {
			Equal(t, add("/lib"), false)
			OK(t, scan.Run(t.Context(), open))
			Equal(t, checks, 1)
		}
		return session.Open(t.Context(), w.home, w.repo.Dir, workspace.Options{})
	}
	OK(t, scan.Run(t.Context(), open))
	Equal(t, []any{checks, add("/web")}, []any{2, true})
}
