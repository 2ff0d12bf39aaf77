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
	commands := launch.hookCommands(list)
	for _, name := range list.Events {
		event, err := events.container(name, "[]")
		if err != nil {
			return err
		}
		updateMatcher(event, list.OldMatchers, list.Matchers[name])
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

// updateMatcher replaces a matcher that an earlier release wrote. If the person has put
// hooks of their own under it, it stays for those, and Freshet's is taken out to be added afresh.
func updateMatcher(event node, old []string, wanted string) {
	for _, group := range event.items() {
		var has struct{ Matcher string }
		group.decode(&has)
		hooks, isGroup := group.get("hooks")
		if !isGroup || wanted == "" || !slices.Contains(old, has.Matcher) || !slices.ContainsFunc(hooks.items(), isOwnHook) {
			continue
		}
		if slices.ContainsFunc(hooks.items(), func(hook node) bool { return !isOwnHook(hook) }) {
			hooks.prune(func(_ int, hook node) bool { return isOwnHook(hook) })
		} else {
			group.set("matcher", wanted)
		}
	}
}

func hookEntry(list assistant.HookList, event string, commands fields) fields {
	var matcher fields
	if list.Matchers[event] != "" {
		matcher = fields{{Name: "matcher", Value: list.Matchers[event]}}
	}
	hook := slices.Concat(fields{{Name: "type", Value: "command"}}, commands, fields{list.Timeout})
	if list.Grouped {
		return append(matcher, assistant.Field{Name: "hooks", Value: []fields{hook}})
	}
	return append(matcher, hook...)
}

// HooksFile is a whole file of hooks that all run one command.
func HooksFile(list assistant.HookList, command []assistant.Field) any {
	var events fields
	for _, event := range list.Events {
		events = append(events, assistant.Field{Name: event, Value: []fields{hookEntry(list, event, command)}})
	}
	return fields{{Name: "hooks", Value: events}}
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

// missingEvents lists the events at which a file's hooks do not run Freshet.
func missingEvents(list assistant.HookList, file *jsonFile) []string {
	events, hasHooks := file.top().get("hooks")
	return slices.DeleteFunc(slices.Clone(list.Events), func(name string) bool {
		if !hasHooks {
			return false
		}
		event, ok := events.get(name)
		return ok && slices.ContainsFunc(hooksOf(event), runsFreshet)
	})
}
