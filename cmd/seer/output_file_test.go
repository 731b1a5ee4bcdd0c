package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	if err := os.CopyFS(model, os.DirFS(sampleModel(t))); err != nil {
		t.Fatal(err)
	}
	raw, instances := fileWith(t, "p2.csv", kettleReviews()), fileWith(t, "in.jsonl", textInstance)
	for name, command := range map[string]string{
		"profile.csv.gz": "extract " + raw + " --out FILE",
		"report.html":    "report --model MODEL --out FILE",
		"texts.lp":       "select " + instances + " --write-lp DIR",
		"ranks.csv":      "eval opinions --model MODEL --dump FILE",
		"z.csv":          "eval sentiment --model MODEL --dump FILE",
		"answers.jsonl":  "eval explanations --model MODEL --methods seer --dump FILE",
	} {
		into := func(path string) []string {
			return strings.Fields(strings.NewReplacer("MODEL", model, "FILE", path, "DIR", filepath.Dir(path)).Replace(command))
		}
		for range 2 {
			succeed(t, into(filepath.Join(model, name))...)
		}
		other := fileWith(t, name, kettleReviews())
		refuse(t, exitUsage, into(other), "exists and is not")
		if text, _ := os.ReadFile(other); string(text) != kettleReviews() {
			t.Errorf("%s changed a file of reviews", command)
		}
	}
}
