package ecosystem

import (
	"cmp"
	"slices"

	"github.com/tailscale/hujson"

	"freshet/server/internal/text/lazy"
)

var dotnet = Ecosystem{
	Formats: []*Format{
		{Names: []string{"*.csproj", "*.fsproj", "Directory.Build.props", "Directory.Packages.props"}, Holds: Packages, read: readMSBuild},
		{Names: []string{"global.json"}, Holds: Versions, read: reader(unmarshalWithComments, readGlobalJSON)},
	},
	Platforms: []string{"dotnet"},
	Aliases:   map[string]string{".net": "dotnet"},
}

// The frameworks before .NET Core have no dot, as in net48, and are another thing.
var framework = lazy.Regexp(`\bnet(?:coreapp)?(\d+\.\d+)`)

func readMSBuild(m *Manifest, text string) error {
	type reference struct {
		Name      string `xml:"Include,attr"`
		Attribute string `xml:"Version,attr"`
		Element   string `xml:"Version"`
	}
	var project struct {
		Properties properties  `xml:"PropertyGroup"`
		References []reference `xml:"ItemGroup>PackageReference"`
		Central    []reference `xml:"ItemGroup>PackageVersion"`
	}
	if err := unmarshalXML(text, &project); err != nil {
		return err
	}
	// A property of the project's own may hold the frameworks for the others.
	var versions []string
	for _, property := range project.Properties.All {
		for _, match := range framework().FindAllStringSubmatch(property.Value, -1) {
			versions = append(versions, match[1])
		}
	}
	m.addPin("dotnet", anyOf(versions))
	for _, each := range slices.Concat(project.References, project.Central) {
		if each.Name != "" {
			m.addVersion(each.Name, cmp.Or(each.Attribute, each.Element))
		}
	}
	return nil
}

func unmarshalWithComments(data []byte, into any) error {
	data, err := hujson.Standardize(data)
	if err != nil {
		return err
	}
	return unmarshalJSON(data, into)
}

func readGlobalJSON(m *Manifest, file table) { m.addPin("dotnet", file.at("sdk").text("version")) }
