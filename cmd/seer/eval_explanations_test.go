package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/metrics"
)

func TestExplanationFiguresFollowFromTheDump(t *testing.T) {
	dump := filepath.Join(t.TempDir(), "dump.jsonl")
	got := decode[struct {
		Reviews int
		Methods map[string]struct{ Coverage, Rouge1, Rouge2, RougeL float64 }
	}](t, succeed(t, "eval", "explanations", "--model", sampleModel(t), "--json", "--dump", dump).stdout)
	text, err := os.ReadFile(dump)
	if err != nil {
		t.Fatal(err)
	}
	scores := map[string][]float64{}
	for line := range strings.Lines(string(text)) {
		l := decode[struct{ Method, Text, Reference string }](t, line)
		scores[l.Method] = append(scores[l.Method], metrics.RougeL(metrics.Words(l.Text), metrics.Words(l.Reference)))
	}
	for _, name := range eval.ExplanationMethods() {
		m := got.Methods[name]
		if len(scores[name]) != got.Reviews || math.Abs(metrics.Mean(scores[name])-m.RougeL) > 1e-12 || m.Coverage <= 0 || m.Rouge1 < m.RougeL {
			t.Errorf("%s: %+v on %d reviews, and the dump has %v on %d", name, m, got.Reviews, metrics.Mean(scores[name]), len(scores[name]))
		}
	}
}

func TestEvalExplanationsTakesSomeMethods(t *testing.T) {
	said := succeed(t, "eval", "explanations", "--model", sampleModel(t), "--on", "validation", "--methods", "Random, seer").stdout
	if !strings.Contains(said, "validation reviews") || !strings.Contains(said, "\nrandom ") || strings.Contains(said, "textrank") {
		t.Errorf("it says:\n%s", said)
	}
}

// untestedModel returns a model of the sample that has no test reviews.
func untestedModel(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "model")
	succeed(t, "train", sampleFile(t), "--out", dir, "--split", "80,20,0", "--epochs", "1")
	return dir
}

func TestEvalExplanationsRefuses(t *testing.T) {
	with := func(args ...string) []string { return append([]string{"eval", "explanations"}, args...) }
	model := sampleModel(t)
	refuse(t, exitUsage, with(), "--model is needed")
	refuse(t, exitUsage, with("--model", model, "--on", "train"), "test, validation")
	refuse(t, exitUsage, with("--model", model, "--methods", "seer,lexrank"), `"lexrank"`, "textrank")
	refuse(t, exitUsage, with("--model", model, "--dump", filepath.Join(model, "manifest.json")), "is not a dump")
	refuse(t, exitFailed, with("--model", t.TempDir()), "is not a model")

	const older = `{"user":"u","method":"seer","text":"older"}`
	dump := fileWith(t, "dump.jsonl", older)
	refuse(t, exitFailed, with("--model", untestedModel(t), "--dump", dump), "no test review", "--split")
	if text, _ := os.ReadFile(dump); string(text) != older {
		t.Errorf("a failed run left %q in the dump", text)
	}
}
