package ecosystem

import (
	"slices"
	"strings"
)

var composeFiles = []string{
	"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml",
	"compose.override.yaml", "compose.override.yml", "docker-compose.override.yml", "docker-compose.override.yaml",
}

var compose = Ecosystem{
	Formats: []*Format{{Names: composeFiles, read: fromYAML(readCompose)}},
	Runners: []*Runner{{
		Programs: []string{"docker", "docker-compose", "podman", "podman-compose"}, Noun: "service", Manifests: composeFiles,
		read: readComposeCall,
	}},
}

func readCompose(m *Manifest, file table) {
	m.addTargets("", file.at("services"))
	includes, _ := file["include"].([]any)
	places := file.texts("include")
	for _, include := range includes {
		if about, isLong := include.(map[string]any); isLong {
			places = append(places, table(about).texts("path")...)
		}
	}
	for _, place := range places {
		m.addInclude("", place)
	}
}

var composeValued = strings.Fields(`-p --project-name --profile --env-file --project-directory -e --env -u --user -w --workdir -v --volume
	--name --entrypoint --tail -n --since --scale --build-arg --exit-code-from`)

func readComposeCall(c *Call, words []Word) {
	if !strings.HasSuffix(c.Program, "-compose") {
		if len(words) == 0 || words[0].Value != "compose" {
			return
		}
		words = words[1:]
	}
	// Before the command -f names a file. After "logs" it means follow.
	for a := range arguments(words, append([]string{"-f", "--file"}, composeValued...)...) {
		if a.is("-f", "--file") {
			c.Files = append(c.Files, a.Value)
		}
		if a.flag == "" {
			c.readServices(a.Value, a.rest[1:])
			return
		}
	}
}

func (c *Call) readServices(command string, words []Word) {
	for a := range arguments(words, composeValued...) {
		if a.flag != "" {
			continue
		}
		c.Targets = append(c.Targets, a.Word)
		if slices.Contains([]string{"run", "exec"}, command) {
			return // the rest runs in the container
		}
	}
}
