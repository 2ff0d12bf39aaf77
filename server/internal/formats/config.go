package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
)

// ConfigFile is where a repository commits its settings, in JSON that may have comments.
const ConfigFile = ".freshet/config.json"

// Config is a repository's committed settings.
type Config struct {
	// Exclude lists globs and folders whose instruction files are neither imported nor checked.
	Exclude []string `json:"exclude"`
	// Team is the address of a server that a fresh clone offers to join.
	Team string `json:"team"`
}

// ReadConfig reads a checkout's settings. It ignores keys that it does not know, which a newer release may have written.
func ReadConfig(c checkout.Checkout) (Config, error) {
	var config Config
	data, err := os.ReadFile(c.File(ConfigFile))
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	}
	var text Text
	if err == nil {
		text, err = DecodeText(data)
	}
	if err == nil {
		data, err = hujson.Standardize([]byte(cmp.Or(strings.TrimSpace(text.Content), "{}") + "\n"))
	}
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	for i := 0; i < len(config.Exclude) && err == nil; i++ {
		config.Exclude[i], err = knowledge.CleanGlob(config.Exclude[i])
	}
	if err != nil {
		return config, knowledge.Errorf(knowledge.InvalidArgs, `%s cannot be read (%v). It should look like {"exclude": ["examples/**"]}.`, ConfigFile, err)
	}
	return config, nil
}

// Excludes reports whether a root-relative file, or a folder above it, is on the exclude list.
func (c Config) Excludes(file string) bool {
	return slices.ContainsFunc(c.Exclude, func(glob string) bool {
		return knowledge.MatchesGlob(glob, knowledge.Path(file)) || knowledge.MatchesGlob(glob+"/**", knowledge.Path(file))
	})
}
