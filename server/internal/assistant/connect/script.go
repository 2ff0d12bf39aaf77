package connect

import (
	"fmt"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// scriptHeader is followed by a digest of the rest, which tells any release's script from one that has been edited.
const scriptHeader = "// Written by `freshet connect`, which leaves this file alone once you edit it: "

func scriptText(source string, launch Launch) string {
	environment := map[string]string{}
	if launch.DataDir != "" {
		environment["FRESHET_HOME"] = launch.DataDir
	}
	body := fmt.Sprintf("const program = %s;\nconst environment = %s;\n\n%s",
		wire.Marshal(launch.Program), wire.Marshal(environment), strings.ReplaceAll(source, "\r\n", "\n"))
	return scriptHeader + knowledge.Digest(body) + "\n" + body
}

// isForeignScript reports whether a file holds anything but what connect wrote.
func isForeignScript(text string) bool {
	header, body, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(text) != "" && header != scriptHeader+knowledge.Digest(body)
}
