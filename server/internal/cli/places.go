package cli

import (
	"context"
	"strconv"
	"strings"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/lazy"
)

var fileAndLine = lazy.Regexp(`^(.+):(\d{1,9})(?:-\d+)?$`)

var idArgument = lazy.Regexp(`\bID\b`)

// nameSubject reads an id, FILE:LINE, or a file that is one section. No id has a dot or a slash.
func nameSubject(flag *api.FlagParams, name string) {
	if match := fileAndLine().FindStringSubmatch(name); match != nil {
		flag.File = knowledge.Path(match[1])
		line, _ := strconv.Atoi(match[2]) // the pattern has only digits there
		flag.Line = max(line, 1)
	} else if strings.ContainsAny(name, `./\`) {
		flag.File = knowledge.Path(name)
	} else {
		flag.SubjectID = name
	}
}

// resolvePlaces turns each FILE or FILE:LINE among a command's ids into the id of the section that is there.
func resolvePlaces(ctx context.Context, s *app.Session, use string, args []string) error {
	// A flag finds its own section, for which a heading above it will do. To a move, a file is all of its sections.
	if !idArgument().MatchString(use) || strings.HasPrefix(use, "request ") || strings.HasPrefix(use, "move ") {
		return nil
	}
	for i, arg := range args {
		var place api.FlagParams
		if nameSubject(&place, arg); place.File == "" {
			continue
		}
		id, err := s.SectionAt(ctx, string(place.File), place.Line)
		if err != nil {
			return err
		}
		args[i] = id
	}
	return nil
}
