package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/realdata"
)

// program runs seer in a process of its own, and reports its CPU time and peak memory.
func program(b *testing.B, args ...string) string {
	b.Helper()
	run := programCommand(args...)
	var stderr strings.Builder
	run.Stderr = &stderr
	out, err := run.Output()
	if err != nil {
		b.Fatalf("%v: %s", err, &stderr)
	}
	peak := float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // it counts bytes, not kilobytes
		peak /= 1024
	}
	b.ReportMetric((run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds(), "cpu-s")
	b.ReportMetric(peak, "peak-MB")
	return string(out)
}

// BenchmarkMusic takes the raw music reviews through the command line.
func BenchmarkMusic(b *testing.B) {
	reviews, model := realdata.Path(b, "music/reviews.json.gz"), filepath.Join(b.TempDir(), "m")
	b.Run("train", func(b *testing.B) {
		for b.Loop() {
			program(b, "train", reviews, "--out", model)
		}
	})
	b.Run("cold explain", func(b *testing.B) {
		for b.Loop() {
			program(b, "explain", "--model", model, "--user", "A2IBPI20UZIR0U", "--item", "B0002E1G5C")
		}
	})
	b.Run("batch", func(b *testing.B) {
		const requests = 20_000
		path, answers := randomBatch(b, model, requests), ""
		for b.Loop() {
			answers = program(b, "explain", "--model", model, "--batch", path)
		}
		edited := 0
		for line := range strings.Lines(answers) {
			if strings.Contains(line, `"edited":true`) {
				edited++
			}
		}
		b.ReportMetric(requests*float64(b.N)/b.Elapsed().Seconds(), "requests/s")
		b.ReportMetric(float64(edited)/requests, "share-with-an-edit")
	})
}

// randomBatch writes requests that pair the user of one review with the item of another.
func randomBatch(b *testing.B, model string, n int) string {
	b.Helper()
	folder, err := bundle.Open(model)
	if err != nil {
		b.Fatal(err)
	}
	defer folder.Close()
	c, err := folder.Corpus()
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() corpus.Review { return c.Reviews[random.IntN(len(c.Reviews))] }
	var lines strings.Builder
	for range n {
		if err := json.NewEncoder(&lines).Encode(seer.Request{User: pick().User, Item: pick().Item}); err != nil {
			b.Fatal(err)
		}
	}
	return fileWith(b, "requests.jsonl", lines.String())
}

// BenchmarkHugeItem explains an item with 20,000 real sentences on one aspect.
func BenchmarkHugeItem(b *testing.B) {
	in, err := corpus.Load(b.Context(), []string{realdata.Path(b, "music/profile.csv.gz")}, corpus.Options{})
	if err != nil {
		b.Fatal(err)
	}
	defer in.Close()
	var profile strings.Builder
	w := corpus.NewProfileWriter(&profile, false)
	for _, m := range in.Mentions[:20_000] {
		m.Aspect = "sound"
		if err := w.Write(corpus.Review{User: fmt.Sprint("u", m.Review), Item: "huge"}, m); err != nil {
			b.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	model := filepath.Join(b.TempDir(), "m")
	program(b, "train", fileWith(b, "profile.csv", profile.String()), "--out", model, "--epochs", "1")
	var e seer.Explanation
	for b.Loop() {
		answer := program(b, "explain", "--model", model, "--user", "u1", "--item", "huge", "--aspects", "sound:3", "--json")
		if err := json.Unmarshal([]byte(answer), &e); err != nil || len(e.Sentences) != 3 {
			b.Fatalf("got %s", answer)
		}
	}
	b.ReportMetric(e.Gap, "gap")
}
