package connect

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

// Step is one thing that connecting does to one file.
type Step struct {
	Client     string `json:"client"`
	ClientName string `json:"client_name"`
	File       string `json:"file"`
	// Part is "server" or "hooks", and Detail what it runs or when.
	Part    string `json:"part"`
	Detail  string `json:"detail"`
	Changed bool   `json:"changed"`
}

// Plan is the edits for some clients, worked out in full before any file is written.
type Plan struct {
	Steps []Step
	files map[string]*settingsFile
}

// settingsFile is a file as it was read, and as it is to be.
type settingsFile struct {
	read string
	// now has "\n" for any line ending.
	now string
	// within is the folder that stays, even if removing the file leaves it empty.
	within string
}

func readSettings(file string) (*settingsFile, error) {
	text, err := textfile.ReadOptional(file)
	return &settingsFile{read: text.Content, now: textfile.WithoutCRLF(text.Content)}, err
}

func unusable(file string, err error) error {
	return knowledge.Errorf(knowledge.InvalidArgs,
		"%s cannot be used: %s. Nothing was changed; mend it and try again.", file, strings.TrimSuffix(err.Error(), "."))
}

// Connect adds a client's server and hooks to the plan.
func (p *Plan) Connect(c Client, at Place, launch Launch) error {
	server := c.server(launch)
	step := Step{File: c.serversFile(at), Part: "server", Detail: strings.Join(append([]string{server.Command}, server.Args...), " ")}
	err := p.edit(c, at, step, func(text string) (string, error) {
		if isTOML(c.serversFile(at)) {
			return editTOMLServer(text, &server)
		}
		return editJSON(text, func(file *jsonFile) error { return c.addJSONServer(file, server) })
	})
	if err != nil {
		return err
	}
	step = Step{File: c.hooksFile(at), Part: "hooks", Detail: strings.Join(c.HookList.Events, ", ")}
	return p.edit(c, at, step, func(text string) (string, error) {
		if c.Script != "" {
			return scriptText(c.Script, launch), nil
		}
		return editJSON(text, func(file *jsonFile) error { return addHooks(c.HookList, file, launch) })
	})
}

// Disconnect adds the removal of a client's server and hooks to the plan.
func (p *Plan) Disconnect(c Client, at Place) error {
	err := p.edit(c, at, Step{File: c.serversFile(at), Part: "server"}, func(text string) (string, error) {
		if isTOML(c.serversFile(at)) {
			return editTOMLServer(text, nil)
		}
		return removeFromJSON(text, c.removeJSONServer)
	})
	if err != nil {
		return err
	}
	return p.edit(c, at, Step{File: c.hooksFile(at), Part: "hooks"}, func(text string) (string, error) {
		if c.Script != "" {
			return "", nil
		}
		return removeFromJSON(text, removeHooks)
	})
}

func editJSON(text string, edit func(*jsonFile) error) (string, error) {
	file, err := parseJSON(text)
	if err == nil {
		err = edit(file)
	}
	if err != nil {
		return "", err
	}
	return file.String(), nil
}

var holdsNothing = lazy.Regexp(`^\s*\{\s*("version"\s*:\s*1\s*)?\}\s*$`)

// removeFromJSON returns "" for a file that held only Freshet.
func removeFromJSON(text string, remove func(*jsonFile)) (string, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	edited, err := editJSON(text, func(file *jsonFile) error {
		remove(file)
		return nil
	})
	if edited != text && holdsNothing().MatchString(edited) {
		return "", err
	}
	return edited, err
}

func (p *Plan) edit(c Client, at Place, step Step, change func(string) (string, error)) (err error) {
	if step.File == "" {
		return nil
	}
	inProject := knowledge.Path(filepath.ToSlash(strings.TrimPrefix(step.File, at.Project)))
	if _, inside := (checkout.Checkout{Root: at.Project}).Follow(inProject); at.Project != "" && !inside {
		return unusable(step.File, errors.New("it links to a file outside the repository"))
	}
	file := p.files[step.File]
	if file == nil {
		if file, err = readSettings(step.File); err != nil {
			return unusable(step.File, err)
		}
	}
	keep := func(text string) (string, error) { return text, nil }
	if foreign := c.foreignServer(step.File, file.now); step.Part == "server" && foreign != "" {
		step.Detail, change = "your own entry is kept: "+foreign, keep
	}
	if step.Part == "hooks" && c.Script != "" && isForeignScript(file.now) {
		step.Detail, change = "your own plugin is kept", keep
	}
	edited, err := change(file.now)
	if err != nil {
		return unusable(step.File, err)
	}
	if p.files == nil {
		p.files = map[string]*settingsFile{}
	}
	step.Client, step.ClientName, step.Changed = c.ID, c.Name, edited != file.now
	file.now, file.within = edited, c.outerFolder(at)
	p.files[step.File] = file
	p.Steps = append(p.Steps, step)
	return nil
}

// Apply writes the files, unless one of them is read-only. A user's new file is private, since such files come to hold keys.
func (p *Plan) Apply(ctx context.Context, at Place) error {
	mode := textfile.Shared
	if at.Project == "" {
		mode = textfile.Private
	}
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(name string) bool {
		return p.files[name].now == textfile.WithoutCRLF(p.files[name].read)
	})
	for _, name := range changed {
		if err := textfile.At(name, mode).CheckWritable(); err != nil {
			return err
		}
	}
	for _, name := range changed {
		if err := p.files[name].write(ctx, textfile.At(name, mode)); err != nil {
			return err
		}
	}
	return nil
}

func (f *settingsFile) write(ctx context.Context, file textfile.File) error {
	if info, err := os.Lstat(file.Location); err == nil && f.now == "" && info.Mode().IsRegular() {
		err = file.Remove(ctx, f.read)
		removeEmptyFolders(filepath.Dir(file.Location), f.within)
		return err
	}
	text := f.now
	if text == "" && strings.Contains(filepath.Ext(file.Location), "json") {
		text = "{}\n" // a link, into somebody's dotfiles perhaps, is kept
	}
	return file.Rewrite(ctx, f.read, textfile.KeepLineEnds(f.read, text))
}

// removeEmptyFolders goes up from a folder, and stops at a link, at one that holds anything, or at within.
func removeEmptyFolders(folder, within string) {
	for ; strings.HasPrefix(folder, filepath.Clean(within)+string(filepath.Separator)); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) != nil {
			return
		}
	}
}

// Registration is what a client's settings say of Freshet in one place.
type Registration struct {
	Servers []Server
	// HooksFile is empty if it has none of Freshet's hooks.
	HooksFile string
	// Missing is the events that have none, as when an earlier release connected it.
	Missing []string
}

// Files lists those that name Freshet.
func (r Registration) Files() (files []string) {
	for _, server := range r.Servers {
		files = append(files, server.File)
	}
	if r.HooksFile != "" {
		files = append(files, r.HooksFile)
	}
	return slices.Compact(files)
}

// HasHooks reports whether the client can run hooks that add context.
func (c Client) HasHooks() bool { return c.UserHooks != "" }

// Registered reads a client's settings.
func (c Client) Registered(at Place) (found Registration, err error) {
	if found.Servers, err = ServersIn(c.serversFile(at)); err != nil || !c.HasHooks() {
		return found, err
	}
	settings, err := readSettings(c.hooksFile(at))
	found.Missing = c.HookList.Events
	if c.Script != "" && strings.TrimSpace(settings.now) != "" {
		found.Missing = nil
	} else if err == nil {
		_, err = editJSON(settings.now, func(file *jsonFile) error {
			found.Missing = missingEvents(c.HookList, file)
			return nil
		})
	}
	if len(found.Missing) < len(c.HookList.Events) {
		found.HooksFile = c.hooksFile(at)
	}
	if err != nil {
		return found, unusable(c.hooksFile(at), err)
	}
	return found, nil
}

// ServersIn lists Freshet's servers in a settings file, which need not exist.
func ServersIn(file string) (servers []Server, err error) {
	settings, err := readSettings(file)
	if err == nil {
		servers, err = serversIn(file, settings.now)
	}
	if err != nil {
		return nil, unusable(file, err)
	}
	return servers, nil
}
