package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/util/hooks"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/urfave/cli/v2"

	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink" // --runner flink
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism" // the default
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark" // --runner spark

	"github.com/seer-toolkit/seer/internal/cmdline"
)

// passedFlags are those of Beam's own flags that a command takes, and passes on.
var passedFlags = []string{"endpoint", "environment_type", "environment_config", "parallelism", "job_name", "experiments", "resource_hints", "worker_binary"}

// runnerFlags say where and how a job runs.
func runnerFlags() []cli.Flag {
	flags := []cli.Flag{
		cmdline.ChoiceFlag("runner", "Beam's runner; all but prism need --endpoint", "prism", "flink", "spark", "portable"),
		&cli.StringFlag{Name: "temp_location", TakesFile: true, DefaultText: "the folder of --out", Usage: "a folder `DIR` that all workers can write, for the job's work files"},
		&cli.BoolFlag{Name: "verbose", DisableDefaultText: true, Usage: "show Beam's log"},
	}
	for _, name := range passedFlags {
		usage, _, _ := strings.Cut(flag.Lookup(name).Usage, "\n")
		flags = append(flags, &cli.StringFlag{Name: name, Usage: "Beam's: " + usage})
	}
	return flags
}

// configureRunner hands the command's flags to Beam.
func configureRunner(c *cli.Context) error {
	if c.String("runner") != "prism" && (!c.IsSet("endpoint") || !c.IsSet("environment_type")) {
		return cmdline.Usagef("--runner %s needs --endpoint, the HOST:PORT of its job server, and --environment_type, such as PROCESS", c.String("runner"))
	}
	*jobopts.Endpoint, *jobopts.EnvironmentType, *jobopts.EnvironmentConfig, *jobopts.WorkerBinary = "", "", "", "" // those that runPipeline sets
	for _, name := range passedFlags {
		if !c.IsSet(name) {
			continue
		}
		if err := flag.Set(name, c.String(name)); err != nil {
			return cmdline.Usagef("--%s %q: %w", name, c.String(name), err)
		}
	}
	if beam.Init(); !c.Bool("verbose") {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	return nil
}

// runPipeline runs the pipeline that build makes, and waits for its end.
func runPipeline(c *cli.Context, build func(beam.Scope)) error {
	environment := strings.ToLower(*jobopts.EnvironmentType)
	inProcess := environment == "loopback" || environment == ""
	if inProcess {
		// This process is the worker. Beam would start the same pool, but leave a temporary file behind.
		hooks.DisableHook(harness.DefaultRemoteLoggingHook) // its log need not go round by the runner
		pool, err := extworker.StartLoopback(c.Context, 0)
		if err != nil {
			return err
		}
		defer pool.Stop(c.Context) //nolint:errcheck // it never fails
		*jobopts.EnvironmentType, *jobopts.EnvironmentConfig = "external", pool.EnvironmentConfig(c.Context)
	}
	if (inProcess || environment == "process") && !c.IsSet("worker_binary") {
		*jobopts.WorkerBinary = os.DevNull // the worker has this program, so there is nothing to upload
	}
	server := new(jobServer)
	if c.IsSet("endpoint") {
		server = watchJobServer(c.String("endpoint"))
	}
	pipeline, root := beam.NewPipelineWithRoot()
	build(root)
	_, err := beam.Run(c.Context, c.String("runner"), pipeline)
	switch {
	case c.Err() != nil:
		server.cancel()
		return c.Err()
	case err == nil:
		return nil
	case stepError.MatchString(err.Error()) && !c.Bool("verbose"):
		if cause, unquoteErr := strconv.Unquote(stepError.FindStringSubmatch(err.Error())[1]); unquoteErr == nil {
			return errors.New("a worker failed: " + cause)
		}
	}
	return fmt.Errorf("the job failed: %w", err)
}

// stepError finds the error that markError marked, among the traces that a runner wraps it in.
var stepError = regexp.MustCompile(`seer-beam error ("(?:[^"\\]|\\.)*")`)

// markError is deferred by each step, to let the launcher show its error alone.
func markError(ctx context.Context, err *error) {
	if *err != nil && ctx.Err() == nil {
		*err = fmt.Errorf("seer-beam error %q", (*err).Error())
	}
}
