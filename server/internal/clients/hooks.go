package clients

import (
	"slices"

	"freshet/server/internal/lazy"
)

// hookDialect is how a client's settings list hooks.
type hookDialect struct {
	events   []string
	matchers map[string]string
	// grouped puts each event's hooks in groups with a matcher. versioned files start with "version": 1.
	grouped, versioned bool
	// perShell hooks have a command for bash and one for PowerShell.
	perShell bool
	timeout  field
}

var ownCommand = lazy.Regexp(`freshet(\.exe)?['"]? hook\b`)

func isOwnHook(hook node) bool {
	var commands struct{ Command, Bash string }
	hook.decode(&commands)
	return ownCommand().MatchString(commands.Command + " " + commands.Bash)
}

// hooksOf lists the hooks of an event, out of their groups.
func hooksOf(event node) (hooks []node) {
	for _, item := range event.items() {
		if group, ok := item.get("hooks"); ok {
			hooks = append(hooks, group.items()...)
		} else {
			hooks = append(hooks, item)
		}
	}
	return hooks
}

func (d hookDialect) add(file *jsonFile, launch Launch) error {
	if _, has := file.top().get("version"); d.versioned && !has {
		file.top().set("version", 1)
	}
	events, err := file.top().container("hooks", "{}")
	if err != nil {
		return err
	}
	commands := fields{{"command", launch.hookCommand()}}
	if d.perShell {
		commands = fields{{"bash", launch.hookCommand()}, {"powershell", launch.powerShellHookCommand()}}
	}
	for _, name := range d.events {
		event, err := events.container(name, "[]")
		if err != nil {
			return err
		}
		hooks := hooksOf(event)
		own := slices.IndexFunc(hooks, isOwnHook)
		if own < 0 {
			event.add("", d.entry(name, commands))
			continue
		}
		for _, command := range commands {
			hooks[own].set(command.name, command.value)
		}
	}
	return nil
}

func (d hookDialect) entry(event string, commands fields) fields {
	hook := slices.Concat(fields{{"type", "command"}}, commands, fields{d.timeout})
	switch {
	case !d.grouped:
		return hook
	case d.matchers[event] != "":
		return fields{{"matcher", d.matchers[event]}, {"hooks", []fields{hook}}}
	}
	return fields{{"hooks", []fields{hook}}}
}

func removeHooks(file *jsonFile) {
	file.top().pruneIn("hooks", func(_ int, event node) bool {
		return event.prune(func(_ int, item node) bool {
			if group, ok := item.get("hooks"); ok {
				return group.prune(func(_ int, hook node) bool { return isOwnHook(hook) })
			}
			return isOwnHook(item)
		})
	})
}

func hasOwnHook(file *jsonFile) bool {
	events, ok := file.top().get("hooks")
	return ok && slices.ContainsFunc(events.items(), func(event node) bool { return slices.ContainsFunc(hooksOf(event), isOwnHook) })
}
