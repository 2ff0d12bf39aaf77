package checkout

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// ConfigFile is where a repository commits its settings, in JSON that may have comments.
const ConfigFile = ".freshet/config.json"

const (
	// maxConfigBytes has room for about a thousand guards.
	maxConfigBytes = 128 << 10
	// The parser takes 2 KB of stack for each bracket that is open.
	mostBrackets = 10_000
)

var errConfigTooLarge = knowledge.Errorf(knowledge.TooLarge,
	"%s is over 128 KiB, and was not read. Shorten it, such as by one glob in place of many paths.", ConfigFile)

// Config is a repository's committed settings.
type Config struct {
	// Exclude lists globs and folders whose instruction files are left out.
	Exclude []string `json:"exclude"`
	// Team is the address of a server that a fresh clone offers to join.
	Team string `json:"team"`
	// Guards is left for package guard to read, so that a broken one costs no other setting.
	Guards json.RawMessage `json:"guards"`
	// EndOfTurn is what an assistant is asked about when its turn ends. The default is AskCited.
	EndOfTurn string `json:"end_of_turn"`

	// Text is the file as it is written.
	Text string `json:"-"`

	keys []string
}

// The values of EndOfTurn. Each asks about less than the one before.
const (
	AskAll     = "all"
	AskCited   = "cited"
	AskSure    = "sure"
	AskNothing = "off"
)

// Config reads the checkout's settings. It ignores keys that it does not know, which a newer release may have written.
func (c Checkout) Config() (Config, error) {
	path := knowledge.FromRoot(ConfigFile)
	info, err := os.Stat(c.File(path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Config{}, nil
	case err == nil && info.Size() > maxConfigBytes:
		return Config{}, errConfigTooLarge
	}
	text, err := c.Read(path)
	if errors.Is(err, ErrOffLimits) {
		return Config{}, fmt.Errorf("%s: %w Put a file in place of the link.", ConfigFile, err)
	}
	return configOf(text, err)
}

// CommittedConfig reads the settings as HEAD has them.
func (c Checkout) CommittedConfig(ctx context.Context) (Config, error) {
	objects, err := c.Objects(ctx, []string{"HEAD:" + ConfigFile}, maxConfigBytes)
	if err != nil {
		return Config{}, err
	}
	if objects[0].IsTooLarge {
		return Config{}, errConfigTooLarge
	}
	return configOf(textfile.Decode([]byte(objects[0].Content)))
}

// configOf takes the outcome of reading the file.
func configOf(text textfile.Text, readErr error) (Config, error) {
	config, err := parseConfig(text.Content)
	err = cmp.Or(readErr, err)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && shapes[mistyped.Field] != "" {
		return config, knowledge.Errorf(knowledge.InvalidArgs, "In %s, %q must be %s.", ConfigFile, mistyped.Field, shapes[mistyped.Field])
	}
	if err != nil {
		return config, knowledge.Errorf(knowledge.InvalidArgs,
			`%s cannot be read (%s). It is JSON, such as {"exclude": ["examples/**"]}, in which a backslash is written twice.`,
			ConfigFile, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return config, nil
}

// shapes says what each key takes.
var shapes = map[string]string{
	"$schema":     "an address",
	"exclude":     `a list of globs, such as ["examples/**"]`,
	"team":        "a server's address",
	"guards":      "a list",
	"end_of_turn": `"all", "cited", "sure" or "off"`,
}

// Remarks names the settings that have no effect.
func (c Config) Remarks() (remarks []string) {
	for _, key := range c.keys {
		if shapes[key] == "" {
			remarks = append(remarks, fmt.Sprintf("%s has the key %s, which this version does not know.", ConfigFile, knowledge.Quote(key)))
		}
	}
	if !slices.Contains([]string{"", AskAll, AskCited, AskSure, AskNothing}, c.EndOfTurn) {
		remarks = append(remarks,
			fmt.Sprintf(`In %s, "end_of_turn" must be %s. It is taken as %q.`, ConfigFile, shapes["end_of_turn"], AskCited))
	}
	return remarks
}

func parseConfig(text string) (config Config, err error) {
	config.Text = text
	if strings.TrimSpace(text) == "" {
		return config, nil
	}
	if strings.Count(text, "[")+strings.Count(text, "{") > mostBrackets {
		return config, fmt.Errorf("it has over %d brackets", mostBrackets)
	}
	data, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return config, err
	}
	var values map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(data, &config), json.Unmarshal(data, &values)); err != nil {
		return config, err
	}
	config.keys = slices.Sorted(maps.Keys(values))
	for i, glob := range config.Exclude {
		if config.Exclude[i], err = knowledge.CleanGlob(glob); err != nil {
			return config, err
		}
	}
	return config, nil
}

// Excludes reports whether a file, or a folder above it, is on the exclude list.
func (c Config) Excludes(file knowledge.Path) bool {
	return knowledge.GlobsCover(c.Exclude, file)
}
