package ecosystem

import (
	"cmp"
	"strings"

	"freshet/server/internal/text/lazy"
)

var gradleSettings = []string{"settings.gradle.kts", "settings.gradle"}

// Gradle's scripts are programs, so only what they plainly spell out can be read.
var gradle = Ecosystem{
	Formats: []*Format{
		{Names: gradleSettings, read: readGradleSettings},
		{Names: []string{"build.gradle.kts", "build.gradle"}, Holds: Versions, read: readGradleBuild},
		{Names: []string{"gradle/libs.versions.toml"}, Holds: Versions, read: fromTOML(readVersionCatalog)},
		{Names: []string{"gradle/wrapper/gradle-wrapper.properties"}, Holds: Versions, read: readGradleWrapper},
	},
	Runners: []*Runner{{
		Programs: []string{"gradlew", "gradle", "gradlew.bat"}, Noun: "module", Manifests: gradleSettings,
		FilesOf: gradleModuleFiles, read: readGradleCall,
	}},
	Platforms:      []string{"java"},
	Aliases:        map[string]string{"jdk": "java", "openjdk": "java", "jvm": "java", "boot": "spring-boot"},
	SteppedByMinor: []string{"kotlin"},
}

var (
	lineComment = lazy.Regexp(`(?m)(^|\s)//.*`)
	moduleName  = lazy.Regexp(`["']:?([\w.:-]+)["']`)
	javaVersion = lazy.Regexp(`(?:JavaLanguageVersion\.of\(|jvmToolchain\(|` +
		`Compatibility\s*=\s*(?:JavaVersion\.VERSION_|["'])?)(?:1[._])?(\d+)`)
	gradlePlugin = lazy.Regexp(`(?:(kotlin)\("[\w.]+"\)|["']org\.(?:jetbrains\.(kotlin)[\w.]*|springframework\.boot)["']\)?)` +
		`\s+version\s+["'](\d[\w.-]*)`)
	distribution = lazy.Regexp(`gradle-(\d[\d.]*)-`)
)

// readGradleSettings takes every quoted name for a module, since many projects include theirs through a function of their own.
func readGradleSettings(m *Manifest, text string) error {
	for _, match := range moduleName().FindAllStringSubmatch(lineComment().ReplaceAllString(text, ""), -1) {
		for module := match[1]; module != ""; module = module[:max(0, strings.LastIndexByte(module, ':'))] {
			m.addTarget(module, "")
		}
	}
	return nil
}

func readGradleBuild(m *Manifest, text string) error {
	text = lineComment().ReplaceAllString(text, "")
	// A project may be built with one version, and for another.
	var versions []string
	for _, match := range javaVersion().FindAllStringSubmatch(text, -1) {
		versions = append(versions, match[1])
	}
	m.addPin("java", anyOf(versions))
	for _, match := range gradlePlugin().FindAllStringSubmatch(text, -1) {
		m.addPin(cmp.Or(match[1], match[2], "spring-boot"), match[3])
	}
	return nil
}

func readVersionCatalog(m *Manifest, file table) {
	versions := file.at("versions")
	for _, key := range versions.keys() {
		name := strings.TrimRight(strings.TrimSuffix(strings.ToLower(key), "version"), "-_.")
		m.addPin(strings.Replace(name, "springboot", "spring-boot", 1), versions.text(key))
	}
}

func readGradleWrapper(m *Manifest, text string) error {
	if match := distribution().FindStringSubmatch(text); match != nil {
		m.addPin("gradle", match[1])
	}
	return nil
}

func gradleModuleFiles(module string, _ *Manifest) []string {
	return []string{strings.ReplaceAll(module, ":", "/") + "/*.gradle{,.kts}"}
}

// readGradleCall takes the module of each task, as billing is that of :billing:test.
func readGradleCall(c *Call, words []Word) {
	for a := range arguments(words, "-p", "--project-dir", "--tests", "--args") {
		last := strings.LastIndexByte(a.Value, ':')
		switch {
		case a.is("-p", "--project-dir"):
			c.enter(a.Word)
		case a.flag == "" && last > 0:
			a.Value = strings.TrimPrefix(a.Value[:last], ":")
			c.Targets = append(c.Targets, a.Word)
		}
	}
}
