package main

import (
	"context"
	"encoding/json"
	"errors"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/internal/stdio"
	"github.com/seer-toolkit/seer/train"
)

// Keys of the App's Metadata that only a command under `seer stdio` has.
const (
	callKey  = "call"  // its *stdio.Call
	cacheKey = "cache" // the process's *modelCache
)

func stdioCommand() *cli.Command {
	return &cli.Command{Name: "stdio", Hidden: true, Usage: "run the Python package's commands, keeping its model open", Action: serveStdio}
}

// callExit tells the client how a command ended. It is empty after a success.
type callExit struct {
	Error string `json:"error,omitempty"`
	// Cause is "usage", "unknown_item", "interrupted", or empty for any other.
	Cause string `json:"cause,omitempty"`
}

func serveStdio(c *cli.Context) error {
	// If the client dies, a write fails and the command tidies up, where the signal would end it at once.
	signal.Ignore(syscall.SIGPIPE)
	var cache modelCache
	defer cache.close()
	return stdio.Serve(c.Context, c.App.Reader, c.App.Writer, func(ctx context.Context, call *stdio.Call) any {
		app := seerProgram().NewApp(call, call, c.App.ErrWriter, progress.Forward(func(line string, transient bool) {
			kind := stdio.Notice
			if transient {
				kind = stdio.Progress
			}
			_ = call.Send(kind, []byte(line)) // progress is not worth failing for
		}))
		app.Metadata[callKey], app.Metadata[cacheKey] = call, &cache
		switch err := cmdline.RunApp(ctx, app, call.Args); {
		case err == nil:
			return callExit{}
		case ctx.Err() != nil:
			return callExit{err.Error(), "interrupted"}
		case cmdline.IsUsage(err):
			return callExit{err.Error(), "usage"}
		case errors.Is(err, seer.ErrUnknownItem):
			return callExit{err.Error(), "unknown_item"}
		default:
			return callExit{Error: err.Error()}
		}
	})
}

// epochReporter returns the function that gives each epoch to the client, or nil if there is no client.
func epochReporter(c *cli.Context) func(train.Epoch) error {
	call, ok := c.App.Metadata[callKey].(*stdio.Call)
	if !ok {
		return nil
	}
	return func(epoch train.Epoch) error {
		metrics, err := json.Marshal(epoch)
		if err != nil {
			return err
		}
		answer, err := call.Ask(stdio.Epoch, metrics)
		if len(answer) > 0 {
			return errors.New("the callback stopped the training")
		}
		return err
	}
}
