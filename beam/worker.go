package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/apache/beam/sdks/v2/go/container/tools"
	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	beamruntime "github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/runtime/harness"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/util/grpcx"
	"golang.org/x/sync/semaphore"

	"github.com/seer-toolkit/seer/internal/parallel"
)

// startedAsWorker reports whether a runner, or a container's boot program, wrote the arguments. Both give an --id.
func startedAsWorker(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "--") && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--id=") })
}

// serveAsWorker does a runner's work until the job ends, and returns the exit status.
func serveAsWorker() int {
	provisioner := flag.String("provision_endpoint", "", "where a worker of the PROCESS environment asks for the other endpoints")
	flag.Parse()
	beam.Init() // in Beam's container this is the worker, and never returns
	// Prism quotes the id.
	id := strings.Trim(flag.Lookup("id").Value.String(), "'")
	if err := serveRunner(grpcx.WriteWorkerID(context.Background(), id), *provisioner); err != nil {
		fmt.Fprintln(os.Stderr, "seer-beam: worker:", err)
		return 1
	}
	return 0
}

// serveRunner takes the place of Beam's boot program, so that a worker needs only this binary.
func serveRunner(ctx context.Context, provisioner string) error {
	info, err := tools.ProvisionInfo(ctx, provisioner)
	if err != nil {
		return err
	}
	encoded, err := tools.ProtoToJSON(info.GetPipelineOptions())
	if err != nil {
		return err
	}
	var options beamruntime.RawOptionsWrapper
	if err := json.Unmarshal([]byte(encoded), &options); err != nil {
		return err
	}
	beamruntime.GlobalOptions.Import(options.Options)
	return harness.MainWithOptions(ctx, info.GetLoggingEndpoint().GetUrl(), info.GetControlEndpoint().GetUrl(), harness.Options{
		StatusEndpoint: info.GetStatusEndpoint().GetUrl(), RunnerCapabilities: info.GetRunnerCapabilities(),
	})
}

// cores is shared by all the steps that a runner gives this process at once. Without it
// they would crowd each other, and a request could spend its time limit waiting.
var cores = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))

// onAllCores is parallel.Ordered for work that needs a core to itself.
func onAllCores[In, Out any](ctx context.Context, inputs iter.Seq[In], work func(In) (Out, error), take func(Out) error) error {
	return parallel.Ordered(ctx, inputs, func(input In) (result Out, err error) {
		if err := cores.Acquire(ctx, 1); err != nil {
			return result, err
		}
		defer cores.Release(1)
		return work(input)
	}, take)
}

// perProcess holds what a worker opens once for all its steps and threads. That stays open until the process ends.
type perProcess[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

// get returns the value of a key, which open makes if no call has yet succeeded.
func (p *perProcess[T]) get(key string, open func() (T, error)) (T, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	value, ok := p.values[key]
	if ok {
		return value, nil
	}
	value, err := open()
	if p.values == nil {
		p.values = map[string]T{}
	}
	if err == nil {
		p.values[key] = value
	}
	return value, err
}
