package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/encode"
)

// smallModel trains a small network briefly, and returns its model folder.
func smallModel(t *testing.T, input string, flags ...string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "m")
	succeed(t, append([]string{"train", input, "--out", out, "--epochs", "2", "--embedding-size", "16", "--lstm-size", "16", "--hidden-size", "32"}, flags...)...)
	return out
}

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestEvalOpinionsCanBeRecomputedFromItsDump(t *testing.T) {
	dump := filepath.Join(t.TempDir(), "ranks.csv")
	got := decode[map[string]any](t, succeed(t, "eval", "opinions", "--model", sampleModel(t), "--dump", dump, "--json").stdout)
	rows := readCSV(t, dump)
	want := map[string]float64{"sentences": float64(len(rows) - 1)}
	for _, row := range rows[1:] {
		rank, _ := strconv.ParseFloat(row[4], 64)
		if want["mrr"] += 1 / rank / want["sentences"]; rank <= 10 {
			want["recall_at_10"] += 1 / want["sentences"]
		}
	}
	for key, value := range want {
		if number, _ := got[key].(float64); math.Abs(number-value) > 1e-9 {
			t.Errorf("%s is %v, but %v from the dump", key, got[key], value)
		}
	}
	baseline, _ := got["aspect_frequency"].(map[string]any)["mrr"].(float64)
	if strings.Join(rows[0], ",") != "user,item,aspect,opinion,rank" || got["candidates"] == nil || want["mrr"] <= baseline {
		t.Errorf("the dump starts %q, and the MRR is %v beside a baseline of %v", rows[0], want["mrr"], baseline)
	}
	page := succeed(t, "eval", "opinions", "--model", sampleModel(t)).stdout
	for _, row := range []string{"network and priors", "priors alone", "network alone", "most frequent", "evaluative only"} {
		if !strings.Contains(page, row) {
			t.Errorf("%q is not in %s", row, page)
		}
	}
}

func TestEvalOpinionsComparesNetworks(t *testing.T) {
	reviews := sampleFile(t)
	weak := smallModel(t, reviews, "--context", "c2v", "--recipe", "paper")
	args := []string{"eval", "opinions", "--model", sampleModel(t), "--model", weak}
	got := decode[opinionComparison](t, succeed(t, append(args, "--json")...).stdout)
	if len(got.Tests) != 2 || got.Tests[0].MRR > 0.01 || got.Tests[1].MRR < 0.99 || got.Models[1].Context != "c2v" || got.MRR != got.Models[0].MRR {
		t.Errorf("the tests are %+v", got.Tests)
	}
	if page := succeed(t, args...).stdout; !strings.Contains(page, "paper") || !strings.Contains(page, "<0.001") {
		t.Errorf("the page is %s", page)
	}
	refuse(t, exitUsage, append(args, "--dump", filepath.Join(t.TempDir(), "d.csv")), "one --model")
	refuse(t, exitFailed, append(args, "--model", smallModel(t, reviews, "--aspect-share", "0.5")), "cannot be paired")
	refuse(t, exitUsage, []string{"eval", "opinions"}, "--model")
}

func TestTestRowsPolarityAndRatingChangeNoRank(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "profile.csv")
	succeed(t, "extract", sampleFile(t), "--out", profile)
	rows := readCSV(t, profile)
	split, rating, polarity := slices.Index(rows[0], "split"), slices.Index(rows[0], "overall"), slices.Index(rows[0], "sentiment")
	for _, row := range rows {
		if row[split] == "test" {
			row[rating], row[polarity] = "1", map[string]string{"1": "-1", "0": "1", "-1": "0"}[row[polarity]]
		}
	}
	var changed strings.Builder
	if err := csv.NewWriter(&changed).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	var dumps []string
	for _, input := range []string{profile, fileWith(t, "changed.csv", changed.String())} {
		dump := filepath.Join(t.TempDir(), "ranks.csv")
		succeed(t, "eval", "opinions", "--model", smallModel(t, input), "--dump", dump)
		dumps = append(dumps, fmt.Sprint(readCSV(t, dump)))
	}
	if dumps[0] != dumps[1] {
		t.Error("the ranks differ")
	}
}

func TestADivergingRunReplacesNoModel(t *testing.T) {
	reviews := sampleFile(t)
	older, fresh := smallModel(t, reviews), t.TempDir()
	manifest := func(dir string) string {
		text, _ := os.ReadFile(filepath.Join(dir, "manifest.json"))
		return string(text)
	}
	before := manifest(older)
	// Each step multiplies the weights by −1.15.
	args := []string{"train", reviews, "--learning-rate", "0.215", "--weight-decay", "10", "--batch-size", "64", "--epochs", "50", "--patience", "50", "--out"}
	refuse(t, exitFailed, append(args, fresh), "has the best model until then")
	got := execute(t, "", append(args, older)...)
	_, flags, told := strings.Cut(got.stderr, "run's best, add ")
	if got.status != exitFailed || !told || manifest(older) != before || manifest(fresh) == "" {
		t.Fatalf("got %+v", got)
	}
	if succeed(t, slices.Concat(args, []string{older}, strings.Fields(flags))...); manifest(older) == before {
		t.Error("resuming wrote no model")
	}
}

func TestWrongNetworkFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--recipe slow": "slow", "--context none": "none", "--optimiser sgd": "sgd", "--epochs 0": "--epochs", "--threads -1": "--threads",
		"--lstm-size 99999": "LSTM size", "--dropout 1": "dropout", "--dropout NaN": "dropout",
		"--learning-rate 0": "positive", "--learning-rate -1": "positive", "--window 3 --recipe paper": "no window",
	} {
		refuse(t, exitUsage, append([]string{"train", "reviews.json", "--out", filepath.Join(t.TempDir(), "m")}, strings.Fields(flags)...), want)
	}
}

// openNetwork returns the network of a model folder, and the path of its ONNX file.
func openNetwork(t *testing.T, dir string) (*infer.Ranker, string) {
	t.Helper()
	b, err := bundle.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	ranker, err := infer.Open(b.Bytes(bundle.Network), b.Bytes(bundle.Vocabulary), infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ranker.Close() })
	return ranker, b.Path(bundle.Network)
}

func TestCompleteFollowsTheSentiment(t *testing.T) {
	ranker, _ := openNetwork(t, sampleModel(t))
	v := ranker.Tables()
	args := []string{"complete", "--model", sampleModel(t), "--aspect", v.Aspects[1], "the " + v.Aspects[1] + " is []"}
	for sentiment, want := range map[string]int8{"-0.9": -1, "0.9": 1} {
		words := decode[seer.Completed](t, succeed(t, append(args, "--sentiment", sentiment, "--json")...).stdout).Opinions
		if len(words) != 10 || v.Polarity[v.Word(words[0].Word)-1] != want || words[0].Score < words[1].Score {
			t.Errorf("at %s the words are %v", sentiment, words)
		}
	}
	if got := succeed(t, append(args, "--top", "3", "--aspect", "zeppelin")...); strings.Count(got.stdout, "\n") != 3 || !strings.Contains(got.stderr, "zeppelin") {
		t.Errorf("got %+v", got)
	}
	refuse(t, exitUsage, append(args, "--sentiment", "2"), "from -1 to 1")
	refuse(t, exitUsage, append(args, "--top", "0"), "--top")
	refuse(t, exitUsage, args[:len(args)-1], "blank")
	refuse(t, exitFailed, append(args, "--item", "nothing"), "nothing")
}

func TestTheManualsPythonGivesGosTopTen(t *testing.T) {
	python := os.Getenv("SEER_PYTHON")
	if python == "" {
		t.Skip("needs SEER_PYTHON: a Python with numpy, onnx and onnxruntime")
	}
	page, err := os.ReadFile("../../docs/onnx.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```python\n")
	example, _, _ = strings.Cut(example, "```")
	for _, dir := range []string{sampleModel(t), smallModel(t, sampleFile(t), "--recipe", "paper")} {
		ranker, file := openNetwork(t, dir)
		v := ranker.Tables()
		aspect, text := v.Aspects[1], "so far i think that the "+v.Aspects[1]+" is [] , and zzz too"
		check := fmt.Sprintf("import onnx\nonnx.checker.check_model(%q, full_check=True)\n", file)
		run := exec.Command(python, "-c", check+example, dir, aspect, "-0.5", text)
		run.Stderr = t.Output()
		output, err := run.Output()
		if err != nil {
			t.Fatal(err)
		}
		var want []infer.Opinion
		at := strings.Index(text, "[]")
		sentence := v.Sentence(text, corpus.Span{Start: at, End: at + 2}, aspect, v.Z(-0.5), -0.5)
		if err := ranker.Run(t.Context(), []encode.Sentence{sentence}, func(_ int, scores, _ []float32) {
			for k, word := range v.Opinions() {
				want = append(want, infer.Opinion{Word: word, Score: scores[k]})
			}
		}); err != nil {
			t.Fatal(err)
		}
		slices.SortStableFunc(want, func(a, b infer.Opinion) int { return cmp.Compare(b.Score, a.Score) })
		lines := strings.NewReader(string(output))
		for _, opinion := range want[:10] {
			var got infer.Opinion
			if _, err := fmt.Fscanln(lines, &got.Word, &got.Score); err != nil || got.Word != opinion.Word || math.Abs(float64(got.Score-opinion.Score)) > 1e-4 {
				t.Fatalf("Python gave %s, want %v", output, want[:10])
			}
		}
	}
}
