// Command freshet-plugins prints the files of the assistants' plugins as one JSON object, for `npm run package`.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/plugin"
)

func main() {
	var about assistant.About
	flag.StringVar(&about.Version, "version", "", "the release")
	flag.StringVar(&about.Description, "description", "", "one sentence on Freshet")
	flag.StringVar(&about.License, "license", "", "its SPDX name")
	flag.StringVar(&about.Repository, "repository", "", "the address of the source, if it has one")
	isForWindows := flag.Bool("windows", false, "name the program, and start it, as Windows does")
	flag.Parse()
	files, err := plugin.Files(about, *isForWindows)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(files)
	}
	if err != nil {
		log.Fatal(err)
	}
}
