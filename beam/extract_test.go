package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/judge/examples"
	"github.com/seer-toolkit/seer/internal/sample"
)

// extracted is all that training takes from an input.
type extracted struct {
	Reviews  []corpus.Review
	Texts    []string
	Mentions []corpus.Mention
	Summary  extract.Summary
	Learnt   []byte // as JSON, in which a model holds it
}

// extractHere extracts some files in this process, or replays an extraction.
func extractHere(t *testing.T, paths []string, input corpus.Options, opts extract.Options) (all extracted) {
	in := must(corpus.Load(t.Context(), paths, input))
	defer in.Close()
	result := must(extract.Run(t.Context(), in, opts, func(m corpus.Mention) error {
		all.Mentions = append(all.Mentions, m)
		return nil
	}))
	all.Summary, all.Learnt = result.Summary, must(json.Marshal(result.Learnt))
	all.Reviews = must(in.Reviews, in.Texts(t.Context(), func(_ int, text string) error {
		all.Texts = append(all.Texts, text)
		return nil
	}))
	return all
}

func wantExtraction(t *testing.T, path string, want extracted) {
	t.Helper()
	got := extractHere(t, []string{path}, corpus.Options{}, extract.Options{})
	for field, value := range reflect.ValueOf(want).Fields() {
		if !reflect.DeepEqual(value.Interface(), reflect.ValueOf(got).FieldByIndex(field.Index).Interface()) {
			t.Errorf("its %s differ from those of one process", field.Name)
		}
	}
}

// sampleShards returns the sample in three files. The last also has what only the whole
// corpus shows: a repeated row, a copy, a repost under another item and a rare user.
func sampleShards(t *testing.T) []string {
	lines := slices.Collect(strings.Lines(sampleText()))
	first := fromJSON[map[string]any](lines[0])
	user, item := first["reviewerID"].(string), first["asin"].(string)
	last := strings.Join(lines[200:], "") + lines[1] + strings.Replace(lines[0], user, "copier", 1) + strings.Replace(lines[0], item, "other-item", 1)
	dir := t.TempDir()
	var paths []string
	for i, text := range []string{strings.Join(lines[:100], ""), strings.Join(lines[100:200], ""), last} {
		path := filepath.Join(dir, partName("part", i)+".jsonl")
		paths = append(paths, must(path, os.WriteFile(path, []byte(text), 0o600)))
	}
	return paths
}

func TestExtractFindsWhatOneProcessDoes(t *testing.T) {
	shards, out := sampleShards(t), filepath.Join(t.TempDir(), "any.name")
	got := launch(t, "extract", filepath.Dir(shards[0])+"/part-*", "--out", out, "--json", "--split", "80,10,10",
		"--lexicon", fileWith(t, "words.txt", "not aspect: price\n"), "--items", fileWith(t, "items.csv", "item,title\n"+sample.Item+",Acme Zipper\n"))
	want := extractHere(t, shards, corpus.Options{Shares: corpus.Shares{80, 10, 10}}, extract.Options{
		Custom: extract.Custom{NotAspects: []string{"price"}}, Titles: map[string]string{sample.Item: "Acme Zipper"},
	})
	wantExtraction(t, out, want)
	if report := fromJSON[cmdline.ExtractReport](got.stdout); report.Summary != want.Summary || report.Input.Dropped.Repeated != 1 {
		t.Errorf("the report is %s", got.stdout)
	}
	if strings.Contains(got.stderr, "level=") || strings.Count(got.stderr, "\n") > 12 || strings.Contains(got.stderr, "in 1 part") {
		t.Errorf("it said %s", got.stderr)
	}
	if mode := must(os.Stat(out)).Mode().Perm(); mode != 0o600 {
		t.Errorf("private reviews gave an output of mode %v", mode)
	}
	wantFiles(t, filepath.Dir(out), "any.name")
	refuse(t, 1, "extracted already", "extract", out, "--out", out+"2")
}

func TestExtractWithAnEncoderInAWorkerProcess(t *testing.T) {
	words := corpus.Tokens(sampleText())
	for _, e := range examples.All() {
		words = append(words, corpus.Tokens(e.Text)...)
	}
	folder, shards, out := berttest.Folder(t, words...), sampleShards(t), filepath.Join(t.TempDir(), "out.seer")
	labels := fileWith(t, "labels.txt", "The buckle is naff .####[([1], [3], 'NEG')]\n")
	launch(t, append([]string{"extract", filepath.Dir(shards[0]), "--out", out, "--encoder", folder, "--labels", labels}, inWorkerProcess()...)...)
	encoder := must(infer.OpenEncoder(folder, infer.Options{}))
	defer encoder.Close()
	want := extractHere(t, []string{filepath.Dir(shards[0])}, corpus.Options{}, extract.Options{Encoder: encoder, Labels: must(extract.ReadLabels(labels))})
	if wantExtraction(t, out, want); want.Mentions[0].Vector == "" {
		t.Error("the mentions have no vectors")
	}
}
