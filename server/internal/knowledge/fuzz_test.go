package knowledge_test

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// What is stored is cleaned again at every edit, import and hop to a server, and must stay as it is.
func FuzzPaths(f *testing.F) {
	for _, seed := range []string{`.\apps\web\`, "a/../../b", "C:/x", "//a//./b", "src/**/*.{ts,tsx}", "app/[id]/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if path, err := knowledge.CleanPath(raw); err == nil {
			Equal(t, Must(path.Clean()), path)
			Equal(t, (path + "/").Contains("/../"), false)
			lineage := path.Lineage()
			Equal(t, len(lineage), path.Depth()+1)
			for _, ancestor := range lineage {
				Equal(t, ancestor.Covers(path), true)
			}
		}
		if glob, err := knowledge.CleanGlob(raw); err == nil {
			Equal(t, Must(knowledge.CleanGlob(glob)), glob)
		}
	})
}
