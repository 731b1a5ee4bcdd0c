package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	for _, name := range eval.ExplanationMethods(eval.Stated) {
		m := got.Methods[name]
		if len(scores[name]) != got.Reviews || math.Abs(metrics.Mean(scores[name])-m.RougeL) > 1e-12 || m.Coverage <= 0 || m.Rouge1 < m.RougeL {
			t.Errorf("%s: %+v on %d reviews, and the dump has %v on %d", name, m, got.Reviews, metrics.Mean(scores[name]), len(scores[name]))
		}
	}
}

// TestAutomaticFiguresFollowFromTheDump computes the measures again, from their definitions.
func TestAutomaticFiguresFollowFromTheDump(t *testing.T) {
	reviews, profile := sampleFile(t), filepath.Join(t.TempDir(), "profile.csv")
	succeed(t, "extract", reviews, "--out", profile)
	vector := trainTFIDF(t, profile)
	cosine := func(a, b string) (sum float64) {
		other := vector(b)
		for word, weight := range vector(a) {
			sum += weight * other[word]
		}
		return sum
	}
	dump := filepath.Join(t.TempDir(), "dump.jsonl")
	args := []string{"eval", "explanations", "--model", smallModel(t, profile), "--demand", "automatic", "--on", "validation"}
	got := decode[struct{ Methods map[string]map[string]any }](t, succeed(t, append(args, "--json", "--dump", dump)...).stdout)
	text, err := os.ReadFile(dump)
	if err != nil {
		t.Fatal(err)
	}
	scores := map[[2]string][]float64{}
	for line := range strings.Lines(string(text)) {
		type explanation struct {
			User, Text string
			Originals  []string
		}
		l := decode[struct {
			explanation
			Method, Reference string
			Other             explanation
		}](t, line)
		add := func(key string, score float64) {
			scores[[2]string{l.Method, key}] = append(scores[[2]string{l.Method, key}], score)
		}
		own, same := cosine(l.Text, l.Reference), 0.0
		if slices.Equal(l.Originals, l.Other.Originals) {
			same = 1
		}
		add("similarity", own)
		add("own_user_wins", float64(1+cmp.Compare(math.Round(1e9*(own-cosine(l.Other.Text, l.Reference))), 0))/2)
		add("same_as_other", same)
		add("rougeL", metrics.RougeL(metrics.Words(l.Text), metrics.Words(l.Reference)))
	}
	for key, values := range scores {
		if figure, _ := got.Methods[key[0]][key[1]].(float64); math.Abs(figure-metrics.Mean(values)) > 1e-9 {
			t.Errorf("%v is %v, and %v from the dump", key, figure, metrics.Mean(values))
		}
	}
	if len(scores) != 4*len(eval.ExplanationMethods(eval.Automatic)) || got.Methods["textrank"]["own_user_wins"] != 0.5 {
		t.Errorf("the dump gives %d figures, and TextRank has %v", len(scores), got.Methods["textrank"])
	}
	if said := succeed(t, args...).stdout; !strings.Contains(said, "own-user wins") || !strings.Contains(said, "\nprofile ") {
		t.Errorf("it says:\n%s", said)
	}
}

// trainTFIDF returns a text's unit vector under the document frequencies of a profile's train reviews.
func trainTFIDF(t *testing.T, profile string) func(string) map[string]float64 {
	rows, token := readCSV(t, profile), regexp.MustCompile("[a-z0-9]+")
	column := func(row []string, name string) string { return row[slices.Index(rows[0], name)] }
	reviews, having := map[string]bool{}, map[string]map[string]bool{}
	for _, row := range rows[1:] {
		if review := column(row, "review_number"); column(row, "split") == "train" {
			reviews[review] = true
			for _, word := range token.FindAllString(strings.ToLower(column(row, "original_sentence")), -1) {
				if having[word] == nil {
					having[word] = map[string]bool{}
				}
				having[word][review] = true
			}
		}
	}
	return func(text string) map[string]float64 {
		vector, squares := map[string]float64{}, 0.0
		for _, word := range token.FindAllString(strings.ToLower(text), -1) {
			vector[word] += math.Log(float64(1+len(reviews)) / float64(1+len(having[word])))
		}
		for _, weight := range vector {
			squares += weight * weight
		}
		for word := range vector {
			vector[word] /= math.Sqrt(squares)
		}
		return vector
	}
}

func TestEvalGivesNoFigureFromAFewReviews(t *testing.T) {
	text, err := os.ReadFile(sampleFile(t))
	if err != nil {
		t.Fatal(err)
	}
	model := smallModel(t, fileWith(t, "few.jsonl", strings.Join(slices.Collect(strings.Lines(string(text)))[:14], "")))
	for command, key := range map[string]string{
		"explanations": "rougeL", "explanations --demand automatic": "similarity", "opinions": "mrr", "sentiment": "ndcg_at_50",
	} {
		args := append(strings.Fields("eval "+command), "--model", model)
		if got := succeed(t, append(args, "--json")...).stdout; !strings.Contains(got, `"`+key+`":null`) || !strings.Contains(got, `"`+key+`":"there are `) {
			t.Errorf("%s gives %s", command, got)
		}
		if said := succeed(t, args...).stdout; regexp.MustCompile(`0\.\d{3}|NaN`).MatchString(said) || !strings.Contains(said, "– not measured: there are ") {
			t.Errorf("%s says:\n%s", command, said)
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
	refuse(t, exitUsage, with("--model", model, "--demand", "automatic", "--methods", "comprehensive"), `"comprehensive"`, "profile", "--demand automatic")
	refuse(t, exitUsage, with("--model", model, "--dump", filepath.Join(model, "manifest.json")), "is not a dump")
	refuse(t, exitFailed, with("--model", t.TempDir()), "is not a model")

	const older = `{"user":"u","method":"seer","text":"older"}`
	dump := fileWith(t, "dump.jsonl", older)
	refuse(t, exitFailed, with("--model", untestedModel(t), "--dump", dump), "no test review", "--split")
	if text, _ := os.ReadFile(dump); string(text) != older {
		t.Errorf("a failed run left %q in the dump", text)
	}
}
