package connect

import (
	"slices"

	"freshet/server/internal/assistant"
)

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

func addHooks(list assistant.HookList, file *jsonFile, launch Launch) error {
	if _, has := file.top().get("version"); list.Versioned && !has {
		file.top().set("version", 1)
	}
	events, err := file.top().container("hooks", "{}")
	if err != nil {
		return err
	}
	commands := fields{{Name: "command", Value: launch.hookCommand()}}
	if list.PerShell {
		commands = fields{{Name: "bash", Value: launch.hookCommand()}, {Name: "powershell", Value: launch.powerShellHookCommand()}}
	}
	for _, name := range list.Events {
		event, err := events.container(name, "[]")
		if err != nil {
			return err
		}
		hooks := hooksOf(event)
		own := slices.IndexFunc(hooks, isOwnHook)
		if own < 0 {
			event.add("", hookEntry(list, name, commands))
			continue
		}
		for _, command := range commands {
			hooks[own].set(command.Name, command.Value)
		}
	}
	return nil
}

func hookEntry(list assistant.HookList, event string, commands fields) fields {
	hook := slices.Concat(fields{{Name: "type", Value: "command"}}, commands, fields{list.Timeout})
	switch {
	case !list.Grouped:
		return hook
	case list.Matchers[event] != "":
		return fields{{Name: "matcher", Value: list.Matchers[event]}, {Name: "hooks", Value: []fields{hook}}}
	}
	return fields{{Name: "hooks", Value: []fields{hook}}}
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

func hasFreshetHook(file *jsonFile) bool {
	events, ok := file.top().get("hooks")
	return ok && slices.ContainsFunc(events.items(), func(event node) bool { return slices.ContainsFunc(hooksOf(event), runsFreshet) })
}
