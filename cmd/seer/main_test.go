package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/seer-toolkit/seer/internal/cmdline"
)

const exitDone, exitFailed, exitUsage = 0, 1, 2

// outcome is what a user sees of one command line.
type outcome struct {
	status         int
	stdout, stderr string
}

// execute runs `seer args...` in this process.
func execute(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	status := seerProgram().Run(t.Context(), append([]string{"seer"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed runs a command line that must exit with status 0.
func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	got := execute(t, "", args...)
	if got.status != exitDone {
		t.Fatalf("seer %q: status %d: %s", args, got.status, got.stderr)
	}
	return got
}

// refuse runs a command line that must exit with status, and say each of wants.
func refuse(t *testing.T, status int, args []string, wants ...string) {
	t.Helper()
	got := execute(t, "", args...)
	if got.status != status {
		t.Errorf("seer %q: status %d, want %d: %s", args, got.status, status, got.stderr)
	}
	for _, want := range wants {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("seer %q said %q, want %q in it", args, got.stderr, want)
		}
	}
}

// decode reads a command's JSON output.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func TestWrongUsage(t *testing.T) {
	refuse(t, exitUsage, nil, "a command is needed")
	refuse(t, exitUsage, []string{"describe"}, `unknown command "describe"`)
	refuse(t, exitUsage, []string{"eval", "nothing"}, `unknown command "nothing"`)
	refuse(t, exitUsage, []string{"--nothing"}, "-nothing")
}

func TestAPathLeftOutIsWrongUsage(t *testing.T) {
	for _, flag := range []string{"--out", "--lexicon", "--outline", "--pros-cons", "--import", "--init"} {
		refuse(t, exitUsage, []string{"train", "unread.csv", flag, ""}, flag+" needs a ")
		refuse(t, exitUsage, []string{"train", "unread.csv", flag, "--json"}, flag+" needs a ", `"--json"`)
	}
	for _, command := range []string{"verify", "serve", "aspects", "report", "eval opinions", "eval sentiment", "eval explanations"} {
		refuse(t, exitUsage, append(strings.Fields(command), "--model", ""), "--model needs a path")
	}
}

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	stdin, silent, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, interrupt)
	var stderr strings.Builder
	if status := seerProgram().Run(ctx, []string{"seer", "select", "-"}, cmdline.Interruptible(ctx, stdin), &stderr, &stderr); status != exitFailed || stderr.String() != "seer: interrupted\n" {
		t.Errorf("status %d: %q", status, &stderr)
	}
}
