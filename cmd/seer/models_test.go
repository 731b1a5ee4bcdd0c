package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

// asProgram makes the test binary act as seer, for tests that need a process of its own.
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

// programCommand returns the command that runs seer in a process of its own.
func programCommand(args ...string) *exec.Cmd {
	run := exec.Command(os.Args[0], args...)
	run.Env = append(os.Environ(), asProgram+"=1")
	return run
}

var trainSample = sync.OnceValue(func() error {
	return train.FitReader(context.Background(), sample.Reviews(), filepath.Join(sharedScratch, "model"), train.Options{Seed: 1})
})

// sampleModel returns the folder of a model of the embedded sample, which tests must not change.
func sampleModel(t *testing.T) string {
	t.Helper()
	if err := trainSample(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(sharedScratch, "model")
}

// sampleFile returns a new file that holds the embedded sample.
func sampleFile(t *testing.T) string {
	t.Helper()
	text, err := io.ReadAll(sample.Reviews())
	if err != nil {
		t.Fatal(err)
	}
	return fileWith(t, "reviews.json", string(text))
}

// fileWith returns a new file in a folder of its own.
func fileWith(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
