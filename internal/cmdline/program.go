// Package cmdline holds what the command lines of seer and seer-beam share: their flags,
// their errors and notices, and the writing of output files.
package cmdline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/progress"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// Program is a binary with several commands.
type Program struct {
	Name, Usage, Version string
	// Commands makes the commands anew for each command line, since a flag remembers that it was set.
	Commands func() []*cli.Command
}

// Main carries out the process's command line, and exits.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(p.Run(ctx, os.Args, Interruptible(ctx, os.Stdin), os.Stdout, os.Stderr))
}

// Run carries out one command line and returns its exit status.
func (p Program) Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	log := progress.New(stderr)
	if progress.IsTerminal(stdout) {
		stdout = terminalWriter{plain.Lines(stdout), log}
	}
	err := RunApp(ctx, p.NewApp(stdin, stdout, stderr, log), args[1:])
	log.Clear()
	if err == nil {
		return exitDone
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		_, _ = fmt.Fprintln(stderr, p.Name+":", plain.Line(line))
	}
	if IsUsage(err) {
		return exitUsage
	}
	return exitFailed
}

// NewApp returns the commands, ready for one command line.
func (p Program) NewApp(stdin io.Reader, stdout, stderr io.Writer, log *progress.Log) *cli.App {
	app := &cli.App{
		Name:                      p.Name,
		Usage:                     p.Usage,
		Version:                   p.Version,
		Commands:                  p.Commands(),
		Reader:                    stdin,
		Writer:                    stdout,
		ErrWriter:                 stderr,
		Metadata:                  map[string]any{logKey: log},
		DisableSliceFlagSeparator: true,
		Action:                    ChooseCommand,
		OnUsageError:              wrongFlag,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	checkUsage(app.Commands)
	return app
}

// RunApp runs the arguments that follow the program's name.
func RunApp(ctx context.Context, app *cli.App, args []string) error {
	err := app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app.Commands, args)...))
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

// IsUsage reports whether err is a mistake in the command line.
func IsUsage(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(cli.ExitCoder))
}
