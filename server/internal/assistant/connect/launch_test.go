package connect

import (
	"os"
	"path/filepath"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAnUpdateRemovesTheCopiesThatItRetired(t *testing.T) {
	data := NewFolder(t)
	program := Program{DataDir: data.Dir, Version: "1.0.0"}
	for _, suffix := range []string{retiredSuffix, retiredSuffix + "7k2m"} {
		data.Write("bin/"+filepath.Base(program.copyPath())+suffix, "")
	}
	OK(t, program.Install())
	Equal(t, len(Must(os.ReadDir(data.Path("bin")))), 2)
}
