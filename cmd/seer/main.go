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
	err := app.RunContext(ctx, append(args[:1:1], flagsFirst(app.Commands, args[1:])...))
	log.Clear()
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		_, _ = fmt.Fprintln(stderr, "seer:", plain.Line(line))
	}
	if errors.As(err, new(usageError)) || errors.As(err, new(cli.ExitCoder)) {
		return exitUsage
	}
	return exitFailed
}
