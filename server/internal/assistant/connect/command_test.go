package connect

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

// writtenCommands returns each hook command in the settings of every client, with the keys that it was under.
func writtenCommands(t *testing.T, with Launch) map[string][]string {
	commands := map[string][]string{}
	for _, client := range All() {
		if !client.HasHooks() || client.Script != "" {
			continue
		}
		at := Place{Home: newHome(t).Dir}
		Must(apply(client.ID, at, &with))
		events, _ := Must(parseJSON(string(Must(os.ReadFile(client.hooksFile(at)))))).top().get("hooks")
		for _, event := range events.items() {
			var hook map[string]any
			hooksOf(event)[0].decode(&hook)
			for key, value := range hook {
				if key == client.HookList.ShKey {
					key = "bash"
				}
				if command, _ := value.(string); strings.Contains(command, " hook ") {
					commands[command] = append(commands[command], key)
				}
			}
		}
	}
	return commands
}

// `npm run clients` runs this with PowerShell on the PATH.
func TestEveryHookCommandRunsInItsShellAndIsSilentWithoutFreshet(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for Freshet is an sh script")
	}
	for shell, flags := range map[string][]string{"sh": {"-c"}, "bash": {"-c"}, "pwsh": {"-NoProfile", "-NonInteractive", "-Command"}} {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip("it is not on the PATH")
			}
			folder := NewFolder(t)
			const name = "it's $(odd) `here’s`/freshet"
			odd := Launch{Program: folder.Path(name), DataDir: "/it's data"}
			run := func(command string) string {
				process := exec.CommandContext(t.Context(), program, append(flags, command)...)
				process.Env = []string{
					"PATH=" + filepath.Dir(odd.Program) + ":/usr/bin:/bin", "HOME=" + folder.Dir,
					"DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"), "POWERSHELL_TELEMETRY_OPTOUT=1",
				}
				process.Stdin = strings.NewReader("payload\n")
				return string(Must(process.CombinedOutput()))
			}
			// These are what Windows gets.
			answers := map[string]string{
				odd.eitherShellCommand():                          "hook payload /it's data\n",
				Launch{Program: odd.Program}.eitherShellCommand(): "hook payload \n",
			}
			for _, with := range []Launch{odd, Portable} {
				for command, keys := range writtenCommands(t, with) {
					isForPowerShell := slices.Contains(keys, "powershell") || slices.Contains(keys, "commandWindows")
					isForEither := with == Portable && slices.Contains(keys, "command")
					if isForEither || isForPowerShell == (shell == "pwsh") {
						answers[command] = "hook payload " + with.DataDir + "\n"
					}
				}
			}
			Equal(t, len(answers), 5)
			for command := range answers {
				Equal(t, []string{command, run(command)}, []string{command, ""})
			}
			folder.Write(name, "#!/bin/sh\nread -r input; echo \"$1 $input ${3-$FRESHET_HOME}\"; exit 2\n")
			OK(t, os.Chmod(odd.Program, 0o755))
			for command, answer := range answers {
				Equal(t, []any{command, run(command), ownCommand().MatchString(command)}, []any{command, answer, true})
			}
		})
	}
}
