package connect

import (
	"fmt"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// pluginHeader is followed by a digest of the rest, which tells any release's plugin from one that has been edited.
const pluginHeader = "// Written by `freshet connect`, which leaves this file alone once you edit it: "

func pluginText(source string, launch Launch) string {
	environment := map[string]string{}
	if launch.DataDir != "" {
		environment["FRESHET_HOME"] = launch.DataDir
	}
	body := fmt.Sprintf("const program = %s;\nconst environment = %s;\n\n%s",
		wire.Marshal(launch.Program), wire.Marshal(environment), strings.ReplaceAll(source, "\r\n", "\n"))
	return pluginHeader + knowledge.Digest(body) + "\n" + body
}

// isForeignPlugin reports whether a file holds anything but what connect wrote.
func isForeignPlugin(text string) bool {
	header, body, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(text) != "" && header != pluginHeader+knowledge.Digest(body)
}
