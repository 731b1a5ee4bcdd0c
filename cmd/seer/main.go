// Command seer trains on product reviews and explains recommendations in
// reviewers' own sentences.
package main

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

// version is the tag or commit that was built. The Makefile sets it.
var version = "devel"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args, interruptible{ctx, os.Stdin}, os.Stdout, os.Stderr))
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	log := progress.New(stderr)
	if progress.IsTerminal(stdout) {
		stdout = terminalWriter{plain.Lines(stdout), log}
	}
	err := runApp(ctx, newApp(stdin, stdout, stderr, log), args[1:])
	log.Clear()
	if err == nil {
		return exitDone
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		_, _ = fmt.Fprintln(stderr, "seer:", plain.Line(line))
	}
	if isUsage(err) {
		return exitUsage
	}
	return exitFailed
}

// newApp returns the commands, ready for one command line.
func newApp(stdin io.Reader, stdout, stderr io.Writer, log *progress.Log) *cli.App {
	app := &cli.App{
		Name:                      "seer",
		Usage:                     "explain a recommendation in real reviewers' sentences",
		Version:                   version,
		Commands:                  commands(),
		Reader:                    stdin,
		Writer:                    stdout,
		ErrWriter:                 stderr,
		Metadata:                  map[string]any{logKey: log},
		DisableSliceFlagSeparator: true,
		Action:                    chooseCommand,
		OnUsageError:              wrongFlag,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	checkUsage(app.Commands)
	return app
}

// runApp runs the arguments that follow the program's name.
func runApp(ctx context.Context, app *cli.App, args []string) error {
	err := app.RunContext(ctx, append([]string{app.Name}, flagsFirst(app.Commands, args)...))
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

func isUsage(err error) bool {
	return errors.As(err, new(usageError)) || errors.As(err, new(cli.ExitCoder))
}
