package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// contentFlags are the ways to give an entry's text.
type contentFlags struct {
	command       *cobra.Command
	content, file string
}

func (f *contentFlags) declare(command *cobra.Command) {
	f.command = command
	command.Flags().StringVar(&f.content, "content", "", "the Markdown `TEXT`")
	command.Flags().StringVar(&f.file, "file", "", "read the text from `FILE`, or - for standard input")
	exclusive(command, "content", "file")
}

// givenContent returns the text from the flags, or nil if neither was given.
func (a *application) givenContent(f contentFlags) (*string, error) {
	if !f.command.Flags().Changed("file") {
		return ifGiven(f.command, "content", f.content), nil
	}
	content, err := interruptibly(f.command.Context(), func() (string, error) {
		in, err := a.openInput(f.file)
		if err != nil {
			return "", err
		}
		defer func() { _ = in.Close() }() // it was only read
		return readContent(f.file, in)
	})
	return &content, err
}

// onDisk reads a file's name as from the -C folder.
func (a *application) onDisk(name string) string { return textfile.Locate(a.dir, name) }

func readContent(name string, in io.Reader) (string, error) {
	const mostBytes = 2*knowledge.MaxContentBytes + 2 // as UTF-16
	data, err := io.ReadAll(io.LimitReader(in, mostBytes+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, textfile.ReadError(err))
	}
	if len(data) > mostBytes {
		return "", knowledge.ContentTooLarge()
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text.Content, nil
}

// compose gets text from standard input, or at a terminal from the user's editor, and hands it to save.
// If an edited text is refused, its file is kept and named, so that nothing typed is lost.
func (a *application) compose(ctx context.Context, initial string, save func(string) error) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if !isTerminal(a.In) {
		content, err := interruptibly(ctx, func() (string, error) { return readContent("standard input", a.In) })
		switch {
		case err != nil:
			return err
		case content != "":
			return save(content)
		case editor == "":
			return misuse("No text was given. Use --content or --file, pipe it in, or set $EDITOR.")
		}
	}
	dir, err := os.MkdirTemp("", "freshet-")
	if err != nil {
		return err
	}
	draft := filepath.Join(dir, "entry.md")
	content, err := a.editFile(ctx, editor, draft, initial)
	if err == nil {
		err = save(content)
	}
	if err != nil && content != initial {
		return fmt.Errorf("%w\nYour text is kept in %s", err, draft)
	}
	_ = os.RemoveAll(dir) // on Windows the editor may still have it open, which takes nothing from what was saved
	return err
}

func (a *application) editFile(ctx context.Context, editor, file, initial string) (string, error) {
	if err := os.WriteFile(file, []byte(initial), 0o600); err != nil {
		return initial, err
	}
	words := editorCommand(runtime.GOOS, editor, file)
	// An interrupt is the editor's to handle: it may hold unsaved text.
	command := exec.CommandContext(context.WithoutCancel(ctx), words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = a.In, a.Err, a.Err
	runErr := command.Run()
	text, err := textfile.Read(file)
	if runErr != nil {
		err = knowledge.Errorf(knowledge.InvalidArgs,
			"The editor failed (%v), and nothing was saved. Check $EDITOR, or use --content or --file.", runErr)
	}
	return text.Content, err
}

// confirm asks a question, and reports whether the answer was yes.
func (a *application) confirm(ctx context.Context, question string) bool {
	newPrinter(a.Err).write(question + " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, err := bufio.NewReader(a.In).ReadString('\n')
		if err != nil || !isTerminal(a.In) {
			newPrinter(a.Err).write("\n") // nothing echoed the answer; the end of input is a no
		}
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case <-ctx.Done():
		return false
	case answer := <-answers:
		return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
	}
}

const nothingChanged = "Nothing was changed. Add --yes to apply it without being asked."

// agrees shows some diffs and, unless yes is set, asks whether to apply them.
// Where standard output is for a program, the question needs a terminal, and goes to standard error with the diffs.
func (a *application) agrees(ctx context.Context, yes bool, diffs ...string) bool {
	out := a.Out
	if a.asJSON || a.rawOutput {
		out = a.Err
		if yes || !isTerminal(a.In) {
			return yes
		}
	}
	for _, diff := range diffs {
		newPrinter(out).diff(diff + "\n")
	}
	return yes || a.confirm(ctx, "Apply?")
}
