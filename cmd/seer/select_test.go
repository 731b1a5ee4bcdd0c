package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/jsonl"
)

const (
	textInstance = `{"id":"texts","demand":{"tone":1,"price":2,"case":1},"theta":[0.1,0.2],"sentences":[` +
		`{"review":0,"aspect":"tone","text":"a warm tone"},{"review":1,"aspect":"price","text":"a fair price"},` +
		`{"review":1,"aspect":"tone","text":"a warm tone"},{"review":0,"aspect":"neck","text":"a thin neck"}]}`
	// Sentence 0 represents 1 well, but not the other way round.
	matrixInstance = `{"id":7,"demand":{"a":1.0},"theta":[0.3,0.1],"sentences":[{"review":0,"aspect":"a"},` +
		`{"review":1,"aspect":"a"},{"review":1,"aspect":"b"}],"delta":[[0,0.1,null],[0.9,0,null],[null,null,0]]}`
)

func selectLines(t *testing.T, input string, flags ...string) (records []selected) {
	t.Helper()
	got := execute(t, input, append([]string{"select", "-"}, flags...)...)
	if got.status != exitDone {
		t.Fatalf("status %d: %s", got.status, got.stderr)
	}
	for line := range strings.Lines(got.stdout) {
		records = append(records, decode[selected](t, line))
	}
	return records
}

func TestSelectSolves(t *testing.T) {
	for _, c := range []struct {
		input string
		flags []string
		want  []int
		cost  float64
	}{
		{textInstance, nil, []int{1, 2}, 0.2},
		{textInstance, []string{"--solver", "greedy"}, []int{1, 2}, 0.2},
		{"\ufeff\r\n" + textInstance + "\r\n\r\n", nil, []int{1, 2}, 0.2},
		{strings.ReplaceAll(textInstance, `"aspect":"tone"`, `"aspect":" Tone"`), nil, []int{1, 2}, 0.2},
		{matrixInstance, nil, []int{0}, 0.4},
		{matrixInstance, []string{"--coherence-weight", "10"}, []int{1}, 1.9},
		{strings.Replace(matrixInstance, `"review":0`, `"review":0,"cost":5`, 1), nil, []int{1}, 1},
		{`{"demand":{},"theta":[],"sentences":[]}`, nil, []int{}, 0},
	} {
		got := selectLines(t, c.input, c.flags...)[0]
		proven := got.Optimal || slices.Contains(c.flags, "greedy")
		if got.Selected == nil || !slices.Equal(got.Selected, c.want) || math.Abs(got.Cost-c.cost) > 1e-9 || !proven {
			t.Errorf("%s %v: got %+v, want %v at %v", c.input, c.flags, got, c.want, c.cost)
		}
	}
	if got := selectLines(t, textInstance)[0]; string(got.ID) != `"texts"` || len(got.Unmet) != 2 || got.Unmet["price"] != 1 || got.Undemanded != 1 {
		t.Errorf("got %+v, want one price and one case unmet, and the neck undemanded", got)
	}
}

func TestSelectGoesOnAfterABadLine(t *testing.T) {
	spoil := func(instance, old, text string) string { return strings.Replace(instance, old, text, 1) }
	for want, bad := range map[string]string{
		"one whole JSON object":        textInstance[:40],
		"each line must be":            "[" + textInstance + "]",
		"not UTF-8":                    spoil(textInstance, "warm", "w\xe4rm"),
		`"demand" is missing`:          spoil(textInstance, "demand", "demands"),
		`demand for "price" is 1.5`:    spoil(textInstance, `"price":2`, `"price":1.5`),
		"theta[1] is NaN":              spoil(textInstance, "0.2", "null"),
		`value "0.2" where a number`:   spoil(textInstance, "0.2", `"0.2"`),
		"sentences[1] has review 2":    spoil(textInstance, `"review":1`, `"review":2`),
		`sentences[0] has no "review"`: spoil(textInstance, `"review":0,`, ""),
		`sentences[0] has no "text"`:   spoil(textInstance, `"text"`, `"txt"`),
		"delta has 2 rows":             spoil(matrixInstance, ",[null,null,0]", ""),
		"delta[1][0] is -0.9":          spoil(matrixInstance, "0.9", "-0.9"),
	} {
		got := execute(t, textInstance+"\n\n"+bad+"\n"+matrixInstance, "select", "-")
		lines := slices.Collect(strings.Lines(got.stdout))
		if got.status != exitFailed || len(lines) != 3 || !strings.Contains(got.stderr, "1 of 3 instances failed") {
			t.Fatalf("%s: %+v", want, got)
		}
		if r := decode[jsonl.Failure](t, lines[1]); r.Line != 3 || !strings.HasPrefix(r.Error, "stdin:3: ") || !strings.Contains(r.Error, want) {
			t.Errorf("got %+v, want %q on line 3", r, want)
		}
		if !decode[selected](t, lines[2]).Optimal {
			t.Errorf("%s: the next line got %s", want, lines[2])
		}
	}
}

func TestSelectWritesLPFilesInsideTheFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "lp")
	named := func(id string) string { return strings.Replace(textInstance, "texts", id, 1) + "\n" }
	records := selectLines(t, named("a")+named("A")+named("../b")+matrixInstance, "--write-lp", dir)
	for i, name := range []string{"a.lp", "A+2.lp", "_.._b.lp", "7.lp"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || !strings.HasSuffix(string(text), "End\n") || records[i].LP != filepath.Join(dir, name) {
			t.Errorf("%s: %v, and the record names %q", name, err, records[i].LP)
		}
	}
	input := filepath.Join(dir, "a.lp")
	if err := os.WriteFile(input, []byte(named("a")), 0o666); err != nil {
		t.Fatal(err)
	}
	refuse(t, exitUsage, []string{"select", input, "--write-lp", dir}, "is also an input")
}

func TestSelectUsage(t *testing.T) {
	refuse(t, exitUsage, []string{"select"}, "a file of instances is needed")
	refuse(t, exitUsage, []string{"select", "-", "--solver", "cplex"}, "ilp, greedy")
	refuse(t, exitUsage, []string{"select", "-", "--time-limit", "0s"}, "--time-limit")
	refuse(t, exitUsage, []string{"select", "-", "--coherence-weight", "NaN"}, "--coherence-weight")
	refuse(t, exitFailed, []string{"select", "-"}, "no instances")
	refuse(t, exitFailed, []string{"select", "missing.jsonl"}, "missing.jsonl")
}
