package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/realdata"
)

// explanationFigures is some of the JSON of `seer eval explanations`.
type explanationFigures struct {
	Methods map[string]struct{ Similarity, RougeL float64 }
}

func TestReportHasTheFiguresOfEval(t *testing.T) {
	model := smallModel(t, sampleFile(t))
	out := filepath.Join(model, "report.html")
	for range 2 { // the first report is no input of the second
		succeed(t, "report", "--model", model, "--out", out)
	}
	page, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	automatic := decode[explanationFigures](t, succeed(t, "eval", "explanations", "--model", model, "--demand", "automatic", "--json").stdout)
	stated := decode[explanationFigures](t, succeed(t, "eval", "explanations", "--model", model, "--json").stdout)
	opinions := decode[eval.OpinionScores](t, succeed(t, "eval", "opinions", "--model", model, "--json").stdout)
	for _, want := range []string{
		fmt.Sprintf(`"value">%.3f<`, automatic.Methods[eval.Product].Similarity), fmt.Sprintf(`"value">%s<`, opinions.MRR),
		fmt.Sprintf(`"ROUGE-L">%.3f<`, stated.Methods[eval.Product].RougeL),
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestReportRefuses(t *testing.T) {
	model, out := sampleModel(t), filepath.Join(t.TempDir(), "report.html")
	refuse(t, exitUsage, []string{"report", "--model", model}, "--out is needed")
	refuse(t, exitUsage, []string{"report", "--model", model, "--out", filepath.Join(model, "manifest.json")}, "is not a report")
	refuse(t, exitFailed, []string{"report", "--model", untestedModel(t), "--out", out}, "no test review")
	if left, _ := os.ReadDir(filepath.Dir(out)); len(left) > 0 {
		t.Errorf("a failed run left %v", left)
	}
}

// reproduce runs scripts/reproduce on a tiny network, and returns what it says.
func reproduce(t *testing.T, args ...string) (tables, log string) {
	t.Helper()
	python := os.Getenv("SEER_PYTHON")
	if python == "" {
		t.Skip("needs Python: set SEER_PYTHON")
	}
	args = append([]string{"../../scripts/reproduce", "--quick", "--seer", os.Args[0]}, args...)
	run := exec.Command(python, append(args, "--", "--epochs", "1", "--embedding-size", "8", "--lstm-size", "8", "--hidden-size", "8")...)
	var stdout, stderr strings.Builder
	run.Env, run.Stdout, run.Stderr = programCommand().Env, &stdout, &stderr
	if err := run.Run(); err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return stdout.String(), stderr.String()
}

func TestReproduceOnTheSample(t *testing.T) {
	data, keep := t.TempDir(), t.TempDir()
	if err := os.Mkdir(filepath.Join(data, "bags"), 0o777); err != nil {
		t.Fatal(err)
	}
	succeed(t, "extract", sampleFile(t), "--out", filepath.Join(data, "bags", "profile.csv"))
	tables, _ := reproduce(t, data, "--keep", keep)
	scores := decode[explanationFigures](t, succeed(t, "eval", "explanations", "--model", filepath.Join(keep, "bags", "mter"), "--json").stdout)
	row := fmt.Sprintf("| mter seer-paper-ilp | %.2f | *15.15* |", 100*scores.Methods[eval.PaperILP].RougeL)
	for _, want := range []string{"Table 2", "Table 3", "Table 4", "Table 5", "Table 6", "Table 7", "| bags | *paper: Computer* |", row} {
		if !strings.Contains(tables, want) {
			t.Errorf("%q is not in\n%s", want, tables)
		}
	}
	if again, log := reproduce(t, data, "--keep", keep); again != tables || strings.Contains(log, " train ") {
		t.Errorf("a second run did not go on from the first: %s", log)
	}
}

func TestSlowReproduceOnMusic(t *testing.T) {
	tables, _ := reproduce(t, realdata.Path(t, "music"))
	// The paper's method covers less than random does, by two sentences that seer withholds for their swearing.
	for _, want := range []string{"| sentences | 22,756 |", "| opinions | 1,354 |", "| efm coverage | 100.00 |", "| random | 34.31 ‡ |", "| efm seer-paper-ilp | 34.26 |"} {
		if !strings.Contains(tables, want) {
			t.Errorf("%q is not in\n%s", want, tables)
		}
	}
}
