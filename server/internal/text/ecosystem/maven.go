package ecosystem

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"
)

var pomXML = []string{"pom.xml"}

var maven = Ecosystem{
	Formats: []*Format{{Names: pomXML, Holds: Packages, read: readPOM}},
	Runners: []*Runner{{
		Programs: []string{"mvn", "mvnw", "mvnw.cmd"}, Noun: "module", Manifests: pomXML, PackageFiles: pomXML,
		FilesOf: func(module string, _ *Manifest) []string { return []string{module + "/pom.xml"} }, read: readMavenCall,
	}},
}

type artifact struct {
	ID      string `xml:"artifactId"`
	Version string `xml:"version"`
}

// properties is an element whose children are named values.
type properties struct {
	All []struct {
		XMLName xml.Name
		Value   string `xml:",chardata"`
	} `xml:",any"`
}

func (p properties) get(name string) string {
	for _, property := range p.All {
		if property.XMLName.Local == name {
			return strings.TrimSpace(property.Value)
		}
	}
	return ""
}

// unmarshalXML ignores the encoding that a file declares, since its text has been decoded already.
func unmarshalXML(text string, into any) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(into)
}

func readPOM(m *Manifest, text string) error {
	var pom struct {
		artifact
		Parent       artifact   `xml:"parent"`
		Properties   properties `xml:"properties"`
		Modules      []string   `xml:"modules>module"`
		InProfiles   []string   `xml:"profiles>profile>modules>module"`
		Dependencies []artifact `xml:"dependencies>dependency"`
		Managed      []artifact `xml:"dependencyManagement>dependencies>dependency"`
	}
	if err := unmarshalXML(text, &pom); err != nil {
		return err
	}
	resolve := func(value string) string {
		if name, isReference := strings.CutPrefix(value, "${"); isReference {
			return pom.Properties.get(strings.TrimSuffix(name, "}"))
		}
		return value
	}
	m.Name, m.Version = strings.ToLower(pom.ID), resolve(pom.Version)
	for _, module := range slices.Concat(pom.Modules, pom.InProfiles) {
		m.addTarget(path.Clean(module), "")
	}
	for _, dependency := range slices.Concat(pom.Managed, pom.Dependencies) {
		m.addVersion(dependency.ID, resolve(dependency.Version))
	}
	var java []string
	for _, name := range []string{"maven.compiler.release", "java.version", "maven.compiler.source"} {
		java = append(java, strings.TrimPrefix(resolve(pom.Properties.get(name)), "1."))
	}
	m.addPin("java", anyOf(java))
	m.addPin("kotlin", pom.Properties.get("kotlin.version"))
	boot := cmp.Or(pom.Properties.get("spring-boot.version"), m.Versions["spring-boot-dependencies"])
	if pom.Parent.ID == "spring-boot-starter-parent" {
		boot = pom.Parent.Version
	}
	m.addPin("spring-boot", boot)
	return nil
}

// readMavenCall reads -pl, which picks a module by its folder, or after a colon by its name.
func readMavenCall(c *Call, words []Word) {
	for a := range arguments(words, "-pl", "--projects", "-f", "--file") {
		c.IsElsewhere = c.IsElsewhere || a.is("-f", "--file")
		if !a.is("-pl", "--projects") {
			continue
		}
		for _, module := range a.split(",") {
			if parts := module.split(":"); len(parts) > 1 {
				c.Packages = append(c.Packages, parts[len(parts)-1])
			} else {
				c.Targets = append(c.Targets, module)
			}
		}
	}
	if len(c.Targets) > 0 {
		c.Packages = nil // they would be taken for the packages whose targets those are
	}
}
