// Freshet keeps a team's knowledge for AI coding assistants true.
package main

import (
	"os"

	"freshet/server/internal/cli"
)

func main() { os.Exit(cli.Main()) }
