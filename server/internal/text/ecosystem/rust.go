package ecosystem

var cargoTOML = []string{"Cargo.toml"}

var rust = Ecosystem{
	Formats: []*Format{
		{Names: cargoTOML, Holds: Packages, read: fromTOML(readCargo)},
		{Names: []string{"rust-toolchain.toml"}, Holds: Versions, read: fromTOML(readToolchain)},
	},
	Runners:        []*Runner{{Programs: []string{"cargo"}, PackageFiles: cargoTOML, read: readCargoCall}},
	Platforms:      []string{"rust"},
	Aliases:        map[string]string{"rustc": "rust", "msrv": "rust"},
	SteppedByMinor: []string{"rust"},
}

func readCargo(m *Manifest, file table) {
	for _, platform := range file.at("target").keys() {
		m.addVersions(file.at("target", platform, "dependencies"))
	}
	for _, section := range []string{"build-dependencies", "dev-dependencies", "dependencies"} {
		m.addVersions(file.at(section))
	}
	m.addVersions(file.at("workspace", "dependencies"))
	for _, crate := range []table{file.at("package"), file.at("workspace", "package")} {
		m.addOwn(crate)
		if least := crate.text("rust-version"); least != "" {
			m.Versions["rust"] = ">=" + least
		}
	}
}

func readToolchain(m *Manifest, file table) { m.addPin("rust", file.at("toolchain").text("channel")) }

func readCargoCall(c *Call, words []Word) {
	for a := range arguments(words, "-p", "--package") {
		if a.is("-p", "--package") {
			c.Packages = append(c.Packages, a.Word)
		}
	}
}
