package instructions

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// serenaName is what Serena calls one of its memories.
func (s Source) serenaName() string {
	_, below, _ := strings.Cut(string(s.Path), "/.serena/memories/")
	return strings.TrimSuffix(below, ".md")
}

// serenaIgnores leaves out Serena's own boilerplate, and the memories that its project file hides.
func (f *Finder) serenaIgnores(source Source) bool {
	if source.Format != Serena {
		return false
	}
	var project struct {
		Ignored []string `yaml:"ignored_memory_patterns"`
	}
	if text, err := f.Checkout.Read(source.Scope.Join(".serena/project.yml")); err == nil {
		_ = yaml.Unmarshal([]byte(text.Content), &project) // a file that Serena cannot read hides nothing
	}
	name := source.serenaName()
	return name == "memory_maintenance" || slices.ContainsFunc(project.Ignored, func(pattern string) bool {
		matched, _ := regexp.MatchString("^(?:"+pattern+")$", name) // nor does a broken pattern
		return matched
	})
}
