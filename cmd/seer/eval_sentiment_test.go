package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
)

// cornacFiles returns the arguments of `seer eval sentiment` on a data set in
// which the even items have a good lid and a bad size, and the odd ones the opposite.
func cornacFiles(t *testing.T) []string {
	var ratings, testRatings, tuples strings.Builder
	triples := "user,item,aspect,positive\n"
	for u := range 40 {
		for k := range 6 {
			user, item := fmt.Sprint("=a b/ü&", u), (u+k)%8
			line, lid := fmt.Sprintf("%s,0%d,%d,%d\n", user, item, 4-2*(item%2), k), 1-2*(item%2)
			fmt.Fprintf(&tuples, "%s,0%d,lid:fine:%d,size:fine:%d\n", user, item, lid, -lid)
			if k < 5 {
				ratings.WriteString(line)
			} else {
				testRatings.WriteString(line)
				triples += fmt.Sprintf("%s,0%d,lid,%d\n%[1]s,0%[2]d,size,%[4]d\n", user, item, 1-item%2, item%2)
			}
		}
	}
	return []string{
		"eval", "sentiment", "--ratings", fileWith(t, "ratings.txt", ratings.String()), "--tuples", fileWith(t, "tuples.txt", tuples.String()),
		"--triples", fileWith(t, "triples.csv", triples), "--test-ratings", fileWith(t, "test.txt", testRatings.String()),
	}
}

func TestEvalSentimentOnFiles(t *testing.T) {
	args, dump := cornacFiles(t), filepath.Join(t.TempDir(), "z.csv")
	got := succeed(t, append(args, "--json", "--dump", dump)...)
	s := decode[eval.SentimentScores](t, got.stdout)
	if s.Triples != 80 || s.AUC != 1 || s.Baseline.AUC != 0.5 || s.Ratings != 40 || s.RMSE > 0.3 || s.Recall != 1 || s.DemandRecall != 1 {
		t.Errorf("got %s", got.stdout)
	}
	if !strings.Contains(got.stderr, "test pairs, not learnt from: 40") {
		t.Errorf("the notices are %q", got.stderr)
	}
	text, _ := os.ReadFile(dump)
	if rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll(); err != nil || len(rows) != 81 || !strings.HasPrefix(string(text), "user,item,aspect,z\n'=a b/ü&0,05,lid,-0.") {
		t.Errorf("the dump is %.80q: %v", text, err)
	}
	if again := decode[eval.SentimentScores](t, succeed(t, append(args, "--json", "--import", dump)...).stdout); again.AUC != 1 || !again.Imported {
		t.Errorf("the dump, imported, scores %+v", again)
	}
	for _, kind := range []string{"efm", "mter"} {
		if out := succeed(t, append(args, "--sentiment", kind, "--iterations", "30")...).stdout; !strings.Contains(out, kind) || !strings.Contains(out, "30 iterations") {
			t.Errorf("%s printed %s", kind, out)
		}
	}
}

func TestEvalSentimentGivesNoFigureThatMeansNothing(t *testing.T) {
	verdicts := func(praise, complaints int) string {
		rows := "user,item,aspect,positive\n"
		for u := range praise + complaints {
			rows += fmt.Sprintf("u%d,00,lid,%d\n", u, min(1, max(0, praise-u)))
		}
		return rows
	}
	for reason, triples := range map[string]string{
		"all 12 test verdicts go one way": verdicts(12, 0), "all but 1 of the 13": verdicts(12, 1), "too few test verdicts: 2": verdicts(1, 1),
	} {
		args := slices.Concat(cornacFiles(t)[:6], []string{"--triples", fileWith(t, "triples.csv", triples)})
		got := decode[struct {
			AUC        *float64
			Unmeasured map[string]string
		}](t, succeed(t, append(args, "--json")...).stdout)
		if got.AUC != nil || !strings.Contains(got.Unmeasured["auc"], reason) {
			t.Errorf("for %q the JSON has %+v", reason, got)
		}
		if said := succeed(t, args...).stdout; !regexp.MustCompile(`polarity AUC +– +–`).MatchString(said) || !strings.Contains(said, reason) {
			t.Errorf("for %q it says:\n%s", reason, said)
		}
	}
}

func TestEvalSentimentLoadsAFolderInANewProcess(t *testing.T) {
	args := []string{"eval", "sentiment", "--json", "--model", sampleModel(t)}
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), asProgram+"=1")
	out, err := command.Output()
	if want := succeed(t, args...).stdout; err != nil || string(out) != want {
		t.Fatalf("got %s and %v, want %s", out, err, want)
	}
	if s := decode[eval.SentimentScores](t, string(out)); s.Kind != "calibrated" || s.AUC <= s.Baseline.AUC || s.DemandRecall <= s.Baseline.DemandRecall {
		t.Errorf("got %s", out)
	}
}

func TestEvalSentimentUsage(t *testing.T) {
	files, model := cornacFiles(t), sampleModel(t)
	refuse(t, exitUsage, files[:2], "--model is needed, or else --ratings")
	refuse(t, exitUsage, files[:6:6], "--triples is needed")
	refuse(t, exitUsage, append(files, "--model", model), "--ratings does not go with --model")
	refuse(t, exitUsage, append(files, "--iterations", "5"), "--iterations goes with")
	refuse(t, exitUsage, append(files, "--sentiment", "efm", "--iterations", "0"), "is not 1 or more")
	refuse(t, exitUsage, append(files, "--sentiment", "efm", "--import", "z.csv"), "takes a model as it is")
	refuse(t, exitUsage, append(files, "--dump", files[3]), "is also an input")
	refuse(t, exitUsage, []string{"eval", "sentiment", "--model", model, "--dump", filepath.Join(model, "manifest.json")}, "is not a dump")
	refuse(t, exitFailed, append(files, "--import", t.TempDir()), "should have either U1.npy")
}
