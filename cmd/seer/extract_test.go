package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

// kettleReviews returns ten users' reviews of five kettles, as CSV.
func kettleReviews() string {
	texts := []string{
		"  -- The handle isn’t comfortable. It's too heavy.",
		"Great spout &amp; finish.<br />Poor manual.",
		"The lids are sturdy, but the whistle is twangy.",
		"I bought it on Monday.",
		"It is easy to clean and works well.",
	}
	file := "user,item,rating,time,text\n"
	for i := range 50 {
		file += fmt.Sprintf("u%d,k%d,%d,%d,\"%s\"\n", i/5, i%5, 1+i%5, 1_600_000_000+i, texts[(i+i/5)%5])
	}
	return file
}

func TestExtractedProfileHasTheMentionsOfTheRawReviews(t *testing.T) {
	type placed struct {
		corpus.Mention
		review corpus.Review
	}
	load := func(path string) (all []placed) {
		in, err := corpus.Load(t.Context(), []string{path}, corpus.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer in.Close()
		if !in.Profile {
			_, err = extract.Run(t.Context(), in, extract.Options{}, func(m corpus.Mention) error {
				in.Mentions = append(in.Mentions, m)
				return nil
			})
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range in.Mentions {
			if review := in.Reviews[m.Review]; m.Aspect != "" {
				m.Review = 0
				all = append(all, placed{m, review})
			}
		}
		return all
	}
	raw := fileWith(t, "reviews.csv", kettleReviews())
	for _, name := range []string{"profile.csv", "profile.csv.gz"} {
		out := filepath.Join(t.TempDir(), name)
		report := decode[cmdline.ExtractReport](t, succeed(t, "extract", raw, "--out", out, "--json").stdout)
		want := extract.Summary{Reviews: 50, Silent: 10, Mentions: 70, Positive: 50, Negative: 20, Aspects: 7, Opinions: 6, Unattached: 10}
		if report.Summary != want {
			t.Errorf("got %+v, want %+v", report.Summary, want)
		}
		if got, want := load(out), load(raw); !reflect.DeepEqual(got, want) {
			t.Errorf("%s has %+v, want %+v", name, got, want)
		}
	}
}

func TestExtractInAPipeWithALexicon(t *testing.T) {
	words := fileWith(t, "words.txt", "negative: twangy\nnot aspect: manual\n")
	got := execute(t, kettleReviews(), "extract", "--out", "-", "--lexicon", words)
	if got.status != exitDone || !strings.Contains(got.stdout, ",whistle,7,twangy,9,-1,") || strings.Contains(got.stdout, ",manual,") {
		t.Errorf("%+v", got)
	}
}

func TestExtractLosesNoFile(t *testing.T) {
	raw, out := fileWith(t, "reviews.csv", kettleReviews()), fileWith(t, "profile.csv", "")
	words := fileWith(t, "words.txt", "positive: twangy")
	dull := fileWith(t, "dull.csv", "user,item,text\nu,k,I bought it on Monday.\n")
	refuse(t, exitUsage, []string{"extract", raw}, "--out is needed")
	refuse(t, exitUsage, []string{"extract", raw, "--out", raw}, "is also an input")
	refuse(t, exitUsage, []string{"extract", raw, "--lexicon", words, "--out", words}, "is also an input")
	refuse(t, exitUsage, []string{"extract", raw, "--out", t.TempDir()}, "not a plain file")
	refuse(t, exitUsage, []string{"extract", raw, "--out", "-", "--json"}, "standard output")
	refuse(t, exitFailed, []string{"extract", raw, "--out", filepath.Join(t.TempDir(), "none", "p.csv")}, "cannot write")
	refuse(t, exitFailed, []string{"extract", raw, "--out", out, "--lexicon", raw}, "reviews.csv:1:", "no colon")
	refuse(t, exitFailed, []string{"extract", dull, "--out", out}, "found no aspects")
	profile := fileWith(t, "done.csv", succeed(t, "extract", raw, "--out", "-").stdout)
	refuse(t, exitFailed, []string{"extract", profile, "--out", out}, "is a profile")
	left, _ := os.ReadDir(filepath.Dir(out))
	if text, _ := os.ReadFile(out); string(text) != "" || len(left) != 1 {
		t.Errorf("the failures left %v, and %q in the profile", left, text)
	}
}

func TestAnOutputGoesThroughALink(t *testing.T) {
	model, target, link := sampleModel(t), fileWith(t, "older.csv", "user,item,aspect,z\n"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Symlink(target, link), os.Symlink(filepath.Join(model, "manifest.json"), link+"-in")); err != nil {
		t.Fatal(err)
	}
	dump := []string{"eval", "sentiment", "--model", model, "--dump"}
	succeed(t, append(dump, link)...)
	if text, _ := os.ReadFile(target); !strings.HasPrefix(string(text), "user,item,aspect,z") || strings.Count(string(text), "\n") < 2 {
		t.Errorf("the link's file holds %.40q", text)
	}
	refuse(t, exitUsage, append(dump, link+"-in"), "is not a dump")
	refuse(t, exitUsage, append(dump, "-"), "not a plain file")
}

func TestEvalExtraction(t *testing.T) {
	triplets := fileWith(t, "aste.txt", "The lid is great .####[([1], [3], 'NEG')]\n")
	got := decode[map[string]float64](t, succeed(t, "eval", "extraction", triplets, "--json").stdout)
	if f1, ok := got["triplet_f1"]; !ok || f1 != 0 || got["pair_f1"] != 1 {
		t.Errorf("got %v", got)
	}
	aspects := fileWith(t, "kettle.txt", "lid[+2],cord[-1]##the lid is great .\n")
	if got := succeed(t, "eval", "extraction", "--format", "huliu", aspects).stdout; !strings.Contains(got, "1.000      0.500") {
		t.Errorf("got %s", got)
	}
	refuse(t, exitUsage, []string{"eval", "extraction"}, "a labelled file is needed")
	refuse(t, exitFailed, []string{"eval", "extraction", aspects}, "kettle.txt:1: no ####")
}
