package checkout

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
)

// ConfigFile is where a repository commits its settings, in JSON that may have comments.
const ConfigFile = ".freshet/config.json"

// Config is a repository's committed settings.
type Config struct {
	// Exclude lists globs and folders whose instruction files are left out.
	Exclude []string `json:"exclude"`
	// Team is the address of a server that a fresh clone offers to join.
	Team string `json:"team"`
	// Guards is left for package guard to read, so that a broken one costs no other setting.
	Guards json.RawMessage `json:"guards"`
	// EndOfTurn is what an assistant is asked about when its turn ends. Unless it is AskSure or AskNothing, it is findings and reviews.
	EndOfTurn string `json:"end_of_turn"`
}

// The values of EndOfTurn that narrow it.
const (
	AskSure    = "sure"
	AskNothing = "off"
)

// Config reads the checkout's settings. It ignores keys that it does not know, which a newer release may have written.
func (c Checkout) Config() (Config, error) {
	config, err := readConfig(c.File(knowledge.FromRoot(ConfigFile)))
	if err != nil {
		return config, knowledge.Errorf(knowledge.InvalidArgs,
			`%s cannot be read (%v). It should look like {"exclude": ["examples/**"]}.`, ConfigFile, err)
	}
	return config, nil
}

func readConfig(file string) (config Config, err error) {
	text, err := textfile.ReadOptional(file)
	if err != nil || strings.TrimSpace(text.Content) == "" {
		return config, err
	}
	data, err := hujson.Standardize([]byte(text.Content + "\n"))
	if err != nil {
		return config, err
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return config, err
	}
	for i, glob := range config.Exclude {
		if config.Exclude[i], err = knowledge.CleanGlob(glob); err != nil {
			return config, err
		}
	}
	return config, nil
}

// Excludes reports whether a file, or a folder above it, is on the exclude list.
func (c Config) Excludes(file knowledge.Path) bool {
	return slices.ContainsFunc(c.Exclude, func(glob string) bool {
		return knowledge.MatchesGlob(glob, file) || knowledge.MatchesGlob(glob+"/**", file)
	})
}
