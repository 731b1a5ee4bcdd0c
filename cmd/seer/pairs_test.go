package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
)

func TestPairModels(t *testing.T) {
	reviews := "user,item,rating,text\n"
	for i := range 40 {
		reviews += fmt.Sprintf("u%d,i%d,%d,The %s is %s.\n", i/5, (i+i/5)%5, 5-i%3, []string{"sound", "price"}[i%2], []string{"great", "good", "terrible"}[i%3])
	}
	dir := filepath.Join(t.TempDir(), "m")
	training := []string{"train", fileWith(t, "reviews.csv", reviews), "--out", dir, "--epochs", "1"}
	explain := func(delta string) outcome {
		return succeed(t, "explain", "--model", dir, "--user", "u1", "--item", "i1", "--aspects", "sound", "--delta", delta, "--json")
	}
	file := func(delta string) string {
		names, _ := filepath.Glob(filepath.Join(dir, delta+"-*.onnx"))
		return strings.Join(names, " ")
	}

	succeed(t, append(training, "--delta", "sse")...)
	checkLending(t, dir, training[1])
	stored, name := explain("sse"), file("sse")
	if stored.stderr != "" || name == "" || file("esim") != "" {
		t.Fatalf("the files are %q and %q, and explain says %q", name, file("esim"), stored.stderr)
	}
	if got := succeed(t, training...).stderr; !strings.Contains(got, "lack without --delta sse") || file("sse") != "" {
		t.Errorf("training again without it leaves %q, and says %q", file("sse"), got)
	}
	fix := "seer update --model " + dir + " --delta sse"
	if got := explain("sse"); !strings.Contains(got.stderr, fix) || got.stdout != stored.stdout || file("sse") != "" {
		t.Errorf("trained on the spot: %+v, want %s", got, stored.stdout)
	}
	if got := execute(t, `{"item":"i1","delta":"esim"}`, "explain", "--model", dir, "--batch", "-"); !strings.Contains(got.stdout, "seer update --model DIR --delta esim") {
		t.Errorf("a request for a missing pair model gets %+v", got)
	}
	scores := decode[struct{ Deltas map[string]eval.Figure }](t,
		succeed(t, "eval", "explanations", "--model", dir, "--methods", "seer-paper-esim", "--json").stdout)
	if _, ran := scores.Deltas["esim"]; !ran {
		t.Errorf("the evaluation has %v", scores.Deltas)
	}

	succeed(t, "update", "--model", dir, "--delta", "sse")
	pairs := fileWith(t, "pairs.csv", "premise,hypothesis,label\nGreat sound.,Good sound.,entailment\nGreat sound.,Terrible sound.,0\n")
	succeed(t, "update", "--model", dir, "--delta", "esim", "--pairs", pairs)
	succeed(t, "forget", "--model", dir, "--user", "u0")
	if file("sse") != name || explain("esim").stderr != "" {
		t.Errorf("after two updates and an erasure the files are %q and %q, and train wrote %q", file("sse"), file("esim"), name)
	}
	if err := os.WriteFile(file("esim"), []byte("damaged"), 0o666); err != nil {
		t.Fatal(err)
	}
	refuse(t, exitFailed, []string{"verify", "--model", dir}, "esim-", "damaged")
}

// checkLending has another model of the same reviews take its SSE from dir, and dir's report show it.
func checkLending(t *testing.T, dir, reviews string) {
	other := smallModel(t, reviews, "--sentiment", "efm")
	evaluate := func(model, lender string) []string {
		return []string{"eval", "explanations", "--model", model, "--methods", "seer-paper-sse", "--pair-models", lender}
	}
	if got := succeed(t, evaluate(other, dir)...); strings.Contains(got.stderr, "Training one") || !strings.Contains(got.stdout, "seer-paper-sse") {
		t.Errorf("with another model's SSE: %+v", got)
	}
	refuse(t, exitFailed, evaluate(dir, other), "has no pair model")
	refuse(t, exitFailed, evaluate(sampleModel(t), dir), "another vocabulary")
	out := filepath.Join(t.TempDir(), "report.html")
	succeed(t, "report", "--model", dir, "--out", out, "--methods", "seer-paper-sse")
	if page, err := os.ReadFile(out); err != nil || !strings.Contains(string(page), "comparing sentences by SSE") {
		t.Errorf("the report has no row for SSE: %v", err)
	}
}

func TestBadPairsAreRefusedBeforeTraining(t *testing.T) {
	training := []string{"train", "unread.csv", "--out", filepath.Join(t.TempDir(), "m")}
	refuse(t, exitUsage, append(training, "--delta", "tfidf"), "not one of sse, esim")
	refuse(t, exitUsage, append(training, "--pairs", "pairs.csv"), "--delta sse")
	for text, want := range map[string]string{
		"sentence1,sentence2,label\na,b,1\na,c,2\n": `pairs.csv:3: label "2" is not a number from 0 to 1`,
		"sentence1,sentence2,label\na,,1\n":         `pairs.csv:2: sentence2 "" is not a sentence`,
		"sentence1,sentence2,label\na,b,yes\n":      "and pairs where it does not",
		"sentence1,sentence2\na,b\n":                "no label column",
	} {
		refuse(t, exitFailed, append(training, "--delta", "sse", "--pairs", fileWith(t, "pairs.csv", text)), want)
	}
}
