package console

import (
	"bytes"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/team"
)

// templates are parsed at the first visit, so that no other command pays for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"markdown": renderMarkdown, "ago": ago, "join": strings.Join, "trim": func(text string) string { return strings.Trim(text, "\n") },
		"excerpt": excerpt,
		"asset":   assetAddress, "home": homeOf, "lastReport": lastReport, "count": knowledge.Count, "place": placeOf,
		"taskKind": taskKindName, "host": hostOf,
		"words": func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"list":  func(items ...any) []any { return items },
	}).ParseFS(files, "templates/*.tmpl"))
})

// page is what a template is given.
type page struct {
	*visit
	Name, Title string
	Data        any
}

// Section is the part of the console that the page is in.
func (p page) Section() string {
	section, _, _ := strings.Cut(p.path(), "/")
	switch section {
	case "", "tasks":
		return "tasks"
	case "settings":
		return section
	}
	return "knowledge"
}

func (v *visit) render(name, title string, data any) error {
	var out bytes.Buffer
	if err := templates().ExecuteTemplate(&out, name, page{v, name, title, data}); err != nil {
		return err
	}
	if name != "secret" {
		v.forgetSecret()
	}
	status := http.StatusOK
	if v.Problem != nil {
		status = team.StatusOf(knowledge.CodeOf(v.Problem))
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = out.WriteTo(v.w) // the browser may have gone
	return nil
}

func hostOf(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	return parsed.Host, nil
}

// ago words a time in the past or future. The server does not know the reader's time zone, so it gives no clock time.
func ago(t time.Time) string {
	const day = 24 * time.Hour
	form, gap := "%d %s ago", time.Since(t)
	if gap < 0 {
		form, gap = "in %d %s", -gap
	}
	size, unit := time.Minute, "minute"
	switch {
	case gap < time.Minute:
		return "just now"
	case gap > 60*day:
		return t.Format("2 Jan 2006")
	case gap >= day:
		size, unit = day, "day"
	case gap >= time.Hour:
		size, unit = time.Hour, "hour"
	}
	count := gap.Round(size) / size
	if count > 1 {
		unit += "s"
	}
	return fmt.Sprintf(form, count, unit)
}
