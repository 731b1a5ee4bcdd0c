package selection

import (
	"bytes"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestHiGHSFindsTheSameOptimum(t *testing.T) {
	highs, err := exec.LookPath("highs")
	if err != nil {
		t.Skip("needs the program highs on PATH")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "options"), []byte("mip_rel_gap = 0\nthreads = 1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	problems := []Problem{{}, textProblem(t.Context(), 1, 6, 0.5, 30, 20)}
	for seed := range uint64(40) {
		problems = append(problems, randomProblem(t, seed, shape{aspects: 4, sentences: 20, demand: 8, reviews: 25, theta: 1}))
	}
	objective := regexp.MustCompile(`(?s)Model status\nOptimal\n.*?Objective (\S+)`)
	for i, p := range problems {
		var lp bytes.Buffer
		if err := WriteLP(t.Context(), &lp, p); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "p.lp"), lp.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), highs, "--options_file", "options", "--solution_file", "solution", "p.lp")
		command.Dir = dir
		log, err := command.CombinedOutput()
		solution, _ := os.ReadFile(filepath.Join(dir, "solution"))
		match := objective.FindSubmatch(solution)
		if err != nil || match == nil {
			t.Fatalf("problem %d: %v\n%s", i, err, log)
		}
		want, err := strconv.ParseFloat(string(match[1]), 64)
		if got := mustBeExact(t, p).Cost.Total; err != nil || math.Abs(got-want) > 1e-6+1e-10*want {
			t.Errorf("problem %d: optimum %v, but HiGHS has %s", i, got, match[1])
		}
	}
}

func TestTooLargeAnLPIsRefused(t *testing.T) {
	err := WriteLP(t.Context(), io.Discard, textProblem(t.Context(), 1, 2, 1, 3200))
	if err == nil || !strings.Contains(err.Error(), "10240000 pairs") {
		t.Errorf("got %v", err)
	}
}
