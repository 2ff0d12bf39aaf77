package knowledge

import (
	"fmt"
	"slices"
	"strings"
)

// UnderHeading picks, among the sections of one file, the one that a heading names.
func UnderHeading(inFile []Entry, heading string) (Entry, error) {
	matches := slices.DeleteFunc(slices.Clone(inFile), func(e Entry) bool { return !e.Origin.HasHeading(heading) })
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(inFile) == 1:
		// Rule files and skills are read whole, so any heading in them names their one section.
		if len(inFile[0].Origin.Heading) == 0 || heading == "" {
			return inFile[0], nil
		}
	case heading == "":
		return Entry{}, Errorf(InvalidArgs, "%s has %d sections. Name one by a line of it, as in %s:12. An assistant may give its heading.",
			inFile[0].Origin.File.Rel(), len(inFile), inFile[0].Origin.File.Rel())
	case len(matches) > 1:
		return Entry{}, Errorf(InvalidArgs,
			"More than one section has that heading. Give the subject_id of one: %s.", listSections(matches))
	}
	return Entry{}, Errorf(NotFound, "No section of %s has the heading %s. Give one of these, or its subject_id: %s.",
		inFile[0].Origin.File, Quote(heading), listSections(inFile))
}

func listSections(entries []Entry) string {
	const most = 25
	var sections []string
	for _, entry := range entries[:min(len(entries), most)] {
		sections = append(sections, fmt.Sprintf("%s (%s)", Quote(strings.Join(entry.Origin.Heading, " > ")), entry.ID))
	}
	if len(entries) > most {
		sections = append(sections, fmt.Sprintf("and %d more", len(entries)-most))
	}
	return strings.Join(sections, ", ")
}
