package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bert/berttest"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/judge/examples"
)

// tinyEncoder returns the folder of a random encoder. It knows the examples' words, since spelling them out is slow.
func tinyEncoder(t *testing.T) string {
	var words []string
	for _, e := range examples.All() {
		words = append(words, corpus.Tokens(e.Text)...)
	}
	return berttest.Folder(t, words...)
}

func TestTrainWithAnEncoder(t *testing.T) {
	folder, dir := tinyEncoder(t), filepath.Join(t.TempDir(), "model")
	said := succeed(t, "train", fileWith(t, "reviews.csv", kettleReviews()), "--out", dir, "--epochs", "1", "--encoder", folder).stderr
	if !strings.Contains(said, "the encoder "+filepath.Base(folder)+" dropped") {
		t.Errorf("train said %s", said)
	}
	encoder, err := infer.OpenEncoder(folder, infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer encoder.Close()
	model, err := bundle.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	if got := decode[infer.EncoderInfo](t, string(model.Manifest.Settings["encoder"])); got != encoder.Info() {
		t.Errorf("the manifest has the encoder %+v", got)
	}
	learnt, err := model.Learnt()
	stored, corpusErr := model.Corpus()
	if err != nil || corpusErr != nil {
		t.Fatal(err, corpusErr)
	}
	if _, err := extract.NewJudge(learnt, nil); err == nil || !strings.Contains(err.Error(), "is needed") {
		t.Errorf("judging with no encoder gave %v", err)
	}
	judge, err := extract.NewJudge(learnt, encoder)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range stored.Mentions {
		vector, err := judge.Vector(t.Context(), m.Text)
		if s := m.Scores; err != nil || vector == "" || vector != m.Vector || min(s.Standalone, s.Specific, s.Unsafe) == 0 || s.Confidence < 0.5 {
			t.Fatalf("stored %+v; %v", m, err)
		}
	}
	first := stored.Mentions[0]
	if later, err := judge.Mentions(t.Context(), stored.Reviews[first.Review], first.Text); err != nil || !slices.ContainsFunc(later, func(m corpus.Mention) bool {
		return m.Aspect == first.Aspect && m.Scores.Specific == first.Scores.Specific
	}) {
		t.Errorf("stored %+v, and later found %+v; %v", first, later, err)
	}

	// Only the paper's edits, under the encoder's δ, are new texts that need it.
	t.Chdir(filepath.Dir(folder)) // where its name finds it
	succeed(t, "explain", "--model", dir, "--item", stored.Reviews[first.Review].Item, "--delta", "encoder", "--substitute", "paper")

	// An explanation needs no encoder, even for a new user.
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	succeed(t, "explain", "--model", dir, "--item", stored.Reviews[first.Review].Item, "--review", first.Text)
}

func TestTrainSaysThatItHasNoEncoder(t *testing.T) {
	got := succeed(t, "train", fileWith(t, "reviews.csv", kettleReviews()), "--out", filepath.Join(t.TempDir(), "model"), "--epochs", "1", "--json")
	if m := decode[bundle.Manifest](t, got.stdout); string(m.Settings["encoder"]) != "null" || !strings.Contains(got.stderr, "the rules alone") {
		t.Errorf("the manifest has the encoder %s, and train said %s", m.Settings["encoder"], got.stderr)
	}
}

func TestAnEncoderThatCannotBeUsed(t *testing.T) {
	damaged := berttest.Folder(t)
	if err := os.Truncate(filepath.Join(damaged, "model.safetensors"), 100); err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out")
	for _, command := range [][]string{{"train", "unread", "--out", out}, {"extract", "unread", "--out", out}, {"eval", "extraction", "unread"}} {
		refuse(t, exitFailed, append(command, "--encoder", "nobody/nothing"), "is not installed", "seer setup --encoder nobody/nothing")
		refuse(t, exitFailed, append(command, "--encoder", damaged), "model.safetensors")
	}
}
