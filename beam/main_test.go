package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

// asProgram makes the test binary act as seer-beam, for a launcher or a worker in a process of its own.
const asProgram = "SEER_TEST_AS_PROGRAM"

var sharedScratch string

func TestMain(m *testing.M) {
	cmdline.DefaultEncoder = hub.None
	if os.Getenv(asProgram) != "" {
		main()
	}
	var err error
	if sharedScratch, err = os.MkdirTemp("", "seer-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(sharedScratch)
	m.Run()
}

// outcome is what a user sees of one command line.
type outcome struct {
	status         int
	stdout, stderr string
}

// execute runs `seer-beam args...` in this process.
func execute(ctx context.Context, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := program.Run(ctx, append([]string{"seer-beam"}, args...), strings.NewReader(""), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	got := execute(t.Context(), args...)
	if got.status != 0 {
		t.Fatalf("seer-beam %q: status %d: %s", args, got.status, got.stderr)
	}
	return got
}

func refuse(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	if got := execute(t.Context(), args...); got.status != status || !strings.Contains(got.stderr, want) {
		t.Errorf("seer-beam %q: status %d and %q, want %d and %q", args, got.status, got.stderr, status, want)
	}
}

// launch runs `seer-beam args...` in a process of its own, and checks that it leaves no temporary file.
func launch(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	run, temporary := exec.CommandContext(t.Context(), os.Args[0], args...), t.TempDir()
	run.Env, run.Stdout, run.Stderr = append(os.Environ(), asProgram+"=1", "TMPDIR="+temporary), &stdout, &stderr
	if err := run.Run(); err != nil {
		t.Fatalf("seer-beam %q: %v: %s", args, err, &stderr)
	}
	wantFiles(t, temporary)
	return outcome{0, stdout.String(), stderr.String()}
}

// inWorkerProcess are the flags that make Prism start the worker as another process.
func inWorkerProcess() []string {
	return []string{"--environment_type", "PROCESS", "--environment_config", fmt.Sprintf(`{"command": %q}`, os.Args[0])}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fromJSON[T any](text string) (value T) {
	err := json.Unmarshal([]byte(text), &value)
	return must(value, err)
}

func sampleText() string { return string(must(io.ReadAll(sample.Reviews()))) }

func textOf(path string) string { return string(must(os.ReadFile(path))) }

// fileWith returns a new private file in a folder of its own.
func fileWith(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	return must(path, os.WriteFile(path, []byte(text), 0o600))
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range must(os.ReadDir(dir)) {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

// sampleModel returns the folder of a model of the embedded sample, which tests must not change.
var sampleModel = sync.OnceValue(func() string {
	dir := filepath.Join(sharedScratch, "model")
	return must(dir, train.FitReader(context.Background(), sample.Reviews(), dir, train.Options{Seed: 1}))
})

func TestWrongUsage(t *testing.T) {
	raw, out := fileWith(t, "reviews.jsonl", sampleText()), filepath.Join(t.TempDir(), "out")
	refuse(t, 2, "--out is needed", "extract", raw)
	refuse(t, 2, "--runner spark needs --endpoint", "extract", raw, "--out", out, "--runner", "spark")
	refuse(t, 2, `--parallelism "many"`, "extract", raw, "--out", out, "--parallelism", "many")
	refuse(t, 2, "is also an input", "extract", filepath.Dir(raw)+"/*.jsonl", "--out", raw)
	refuse(t, 2, "exists and is not an extraction", "extract", raw, "--out", fileWith(t, "notes.txt", "mine"))
	refuse(t, 1, "matches no file", "extract", raw+"*.csv", "--out", out)
	refuse(t, 1, "no file system is known as nowhere://", "extract", "nowhere://a/b", "--out", out)
	refuse(t, 1, "reviews.csv:2: rating", "extract", fileWith(t, "reviews.csv", "item,rating,text\nk,five,Good lid.\n"), "--out", out)
	refuse(t, 2, "--batch is needed", "explain", "--model", out, "--out", out)
	refuse(t, 2, "name the same file", "explain", "--model", out, "--batch", raw, "--out", out, "--bad", out)
	refuse(t, 1, "no-model", "explain", "--model", out+"-no-model", "--batch", raw, "--out", out)
	wantFiles(t, filepath.Dir(out))
}
