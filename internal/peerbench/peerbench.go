// Package peerbench times a network's training for scripts/bench_training.py, and
// hands that the weights and batches with which to time the same in PyTorch.
package peerbench

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/seer-toolkit/seer/internal/cputime"
	"github.com/seer-toolkit/seer/nn"
)

var folder = flag.String("workload", "", "have BenchmarkTraining write its weights and batches to this `folder`")

// Workload is what both sides train on. Settings and Batches go to the peer as JSON.
type Workload struct {
	Settings, Batches any
	// Loss is that of the first batch with dropout off, which the peer must match.
	Loss float64
	// Examples counts those of all the batches.
	Examples int
}

// Training reports the examples a CPU second of pass, which takes a step on each batch.
func Training(b *testing.B, name string, params []*nn.Param, w Workload, pass func()) {
	if *folder != "" {
		weights := map[string]nn.Matrix{}
		for _, p := range params {
			weights[p.Name] = p.Matrix
		}
		text, err := json.Marshal(struct {
			Workload
			Weights map[string]nn.Matrix
		}{w, weights})
		if err == nil {
			err = os.WriteFile(filepath.Join(*folder, name+".json"), text, 0o666)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	pass() // which grows the buffers
	start := cputime.Spent()
	for b.Loop() {
		pass()
	}
	b.ReportMetric(float64(b.N*w.Examples)/(cputime.Spent()-start).Seconds(), "examples/s")
}
