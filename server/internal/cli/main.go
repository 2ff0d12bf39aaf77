// Package cli is the door for terminals and scripts, and starts the other doors.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// Version is set by the build, from package.json.
var Version = "dev"

// The exit codes.
const (
	exitDone    = 0
	exitRefused = 1
	exitMisuse  = 2
)

// Streams is where a run reads and writes.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt ends a run that is not listening to the first.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
}

// application is one run of the command line.
type application struct {
	Streams
	dir    string
	asJSON bool
	// rawOutput is set when standard output is in some other format for programs.
	rawOutput bool
	// started is set once the command line has been understood. An error before that is misuse.
	started bool
	home    *home.Home
	// workspace is that of the last session to be opened.
	workspace *workspace.Caller
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	a := &application{Streams: streams}
	err := a.execute(ctx, args)
	if a.home != nil {
		_ = a.home.Close() // every write is already on disk
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err == nil {
		return exitDone
	}
	code := exitRefused
	if _, ok := errors.AsType[misuse](err); ok || !a.started {
		// Parsing may have stopped before it reached --json.
		code, a.asJSON = exitMisuse, a.asJSON || slices.Contains(args, "--json")
		err = knowledge.Errorf(knowledge.InvalidArgs, "%v", err)
	} else if errors.Is(err, context.Canceled) {
		err = errors.New("Interrupted.")
	}
	if a.asJSON {
		_, _ = fmt.Fprintln(a.Out, visibleJSON(string(wire.Failure(err))))
	} else {
		newPrinter(a.Err).linef("%s %s", styled{red, "freshet:"}, block(err.Error()))
	}
	return code
}

func (a *application) execute(ctx context.Context, args []string) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			_, _ = a.Err.Write(debug.Stack())
			a.started, err = true, knowledge.PanicError(recovered)
		}
	}()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	// To a client, a hook's exit code 2 means "block the tool", so not even a bad flag may cause one.
	if command.Name() == "hook" || (command == root && namesHook(root, args)) {
		return nil
	}
	if _, ok := errors.AsType[misuse](err); ok || (err != nil && !a.started) {
		return fmt.Errorf("%w\nSee `%s --help`.", err, command.CommandPath())
	}
	return err
}

// namesHook finds the hook command behind a flag that cobra does not know, and so took the word for that flag's value.
func namesHook(root *cobra.Command, args []string) bool {
	_, _, unknownCommand := root.Find(args)
	return unknownCommand == nil && slices.Contains(args, "hook")
}

// misuse is a command line that makes no sense, whatever the workspace holds.
type misuse string

func (m misuse) Error() string { return string(m) }

// exitCode ends a run that has already said all it has to.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

func (a *application) openHome() (*home.Home, error) {
	if a.home == nil {
		dir, err := home.DefaultDir()
		if err != nil {
			return nil, err
		}
		a.home = home.New(dir, time.Now)
		a.home.Log = a.logger()
	}
	return a.home, nil
}

func (a *application) openSession(ctx context.Context) (*app.Session, error) {
	h, err := a.openHome()
	if err != nil {
		return nil, err
	}
	s, err := app.Open(ctx, h, a.dir, workspace.Options{})
	if err == nil {
		// This process will not be there to finish a scan afterwards, so it waits for it.
		s.CheckTimeout = time.Minute
		a.workspace = s.Workspace
	}
	return s, err
}

func (a *application) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.Err, nil)) }

// object is a result that needs no type of its own.
type object = map[string]any

// show prints a result: as one JSON object, or through human for people.
func (a *application) show(result any, human func(*printer)) error {
	if a.asJSON {
		_, err := fmt.Fprintln(a.Out, visibleJSON(string(wire.Success(a.freshness().AddTo(result)))))
		return err
	}
	p := newPrinter(a.Out)
	human(p)
	a.noteOffline()
	return p.err
}

// callAndShow runs one operation, and prints its result.
func callAndShow[P, R any](ctx context.Context, a *application, s *app.Session, op api.Op[P, R], params P, human func(*printer, R)) error {
	result, err := op.Call(ctx, s, params)
	if err != nil {
		return err
	}
	return a.show(result, func(p *printer) { human(p, result) })
}
