package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/internal/bundle"
)

// everyKettleAnswer returns the explanations, with their sources, of each kettle to each of its reviewers.
func everyKettleAnswer(t *testing.T, model string) string {
	t.Helper()
	requests := "user,item\n"
	for i := range 50 {
		requests += fmt.Sprintf("u%d,k%d\n", i/5, i%5)
	}
	return succeed(t, "explain", "--model", model, "--sources", "--batch", fileWith(t, "requests.csv", requests)).stdout
}

func TestAnExtractionTrainsTheModelOfItsRawReviews(t *testing.T) {
	raw := fileWith(t, "reviews.csv", kettleReviews()+"guest,k1,,,Der Deckel ist sehr gut und ich bin zufrieden.\n")
	words, titles := fileWith(t, "words.txt", "negative: twangy\nwithhold: manual\n"), fileWith(t, "items.csv", "item,title\nk1,Acme Spout\n")
	for name, encoder := range map[string]string{"rules": "none", "encoder": tinyEncoder(t)} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file, direct, replayed := dir+"/kettles.seer", dir+"/direct", dir+"/replayed"
			flags := []string{"--encoder", encoder, "--lexicon", words, "--items", titles, "--split", "50,25,25"}
			succeed(t, slices.Concat([]string{"extract", raw, "--out", file}, flags)...)
			want := decode[bundle.Manifest](t, succeed(t, slices.Concat([]string{"train", raw, "--out", direct, "--epochs", "1", "--json"}, flags)...).stdout)
			got := decode[bundle.Manifest](t, succeed(t, "train", file, "--out", replayed, "--epochs", "1", "--json", "--encoder", encoder).stdout)
			for part, file := range want.Files {
				if got.Files[part].Name != file.Name {
					t.Errorf("the model has %q, and from the raw reviews %q", got.Files[part].Name, file.Name)
				}
			}
			if got, want := string(got.Metrics["extraction"]), string(want.Metrics["extraction"]); got != want {
				t.Errorf("extraction is summed up as %s, and from the raw reviews as %s", got, want)
			}
			if got, want := everyKettleAnswer(t, replayed), everyKettleAnswer(t, direct); got != want || !strings.Contains(got, "Acme Spout") {
				t.Errorf("got %s, want %s", got, want)
			}
			if encoder != "none" {
				refuse(t, exitFailed, []string{"train", file, "--out", replayed, "--encoder", "none"}, "which training needs too")
			}
		})
	}
}

func TestAnExtractionBringsNoForgottenReviewBack(t *testing.T) {
	dir := t.TempDir()
	file, model := dir+"/any.name.gz", dir+"/model"
	succeed(t, "extract", fileWith(t, "reviews.csv", kettleReviews()), "--out", file, "--format", "extraction", "--items", fileWith(t, "items.csv", "item,title\nk1,Acme Kettle\n"))
	succeed(t, "train", file, "--out", model, "--epochs", "1")
	succeed(t, "forget", "--model", model, "--user", "u3")
	succeed(t, "forget", "--model", model, "--item", "k1")
	got := succeed(t, "train", file, "--out", model, "--epochs", "1")
	if !strings.Contains(got.stderr, "14 rows that the model was told to forget") || !strings.Contains(got.stderr, "kept 36 reviews of 4 items by 9 users") {
		t.Errorf("train said %s", got.stderr)
	}
	if said := succeed(t, "explain", "--model", model, "--item", "k2", "--sentences", "9", "--json").stdout; strings.Contains(said, `"u3"`) {
		t.Errorf("the explanation is %s", said)
	}
	refuse(t, exitFailed, []string{"explain", "--model", model, "--item", "k1"}, "not in this model")
	if said := succeed(t, "update", "--model", model, file).stdout; !strings.Contains(said, "nothing changed") {
		t.Errorf("update said %s", said)
	}
	if said := succeed(t, "update", "--model", model, fileWith(t, "new.csv", "user,item,text\nu77,k2,The lid is flimsy.\n")).stdout; !strings.Contains(said, "added 1 review") {
		t.Errorf("update said %s", said)
	}
	succeed(t, "eval", "sentiment", "--model", model)
}

func TestAnExtractionCannotHideAForgottenReviewAmongAnonymousOnes(t *testing.T) {
	file, model := filepath.Join(t.TempDir(), "x.seer"), filepath.Join(t.TempDir(), "model")
	reviews := kettleReviews() + "sam,k1,2,1600000100,The lid is flimsy.\n"
	succeed(t, "train", fileWith(t, "reviews.csv", reviews), "--out", model, "--epochs", "1")
	succeed(t, "forget", "--model", model, "--user", "sam", "--item", "k1")
	for i, part := range []string{"lid", "handle", "spout", "cord", "base"} { // so many that the id is taken to be shared
		reviews += fmt.Sprintf("sam,k2,5,160000020%d,The %s is sturdy.\n", i, part)
	}
	succeed(t, "extract", fileWith(t, "later.csv", reviews), "--out", file)
	refuse(t, exitFailed, []string{"train", file, "--out", model}, `a review by the user "sam" is to be forgotten`)
}

func TestAnExtractionThatCannotBeUsed(t *testing.T) {
	raw, out := fileWith(t, "reviews.csv", kettleReviews()), filepath.Join(t.TempDir(), "out.seer")
	succeed(t, "extract", raw, "--out", out)
	whole, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := execute(t, string(whole), "extract", "--out", "-").stdout, succeed(t, "extract", raw, "--out", "-").stdout; got != want {
		t.Errorf("its profile is %s, want %s", got, want)
	}
	reading := func(content string) []string {
		return []string{"extract", fileWith(t, "bad.seer", content), "--out", "-"}
	}
	const magic = len("seer extraction 1\n")
	for _, at := range []int{magic, magic + 3, len(whole) / 2, len(whole) - 5, len(whole) - 1} {
		refuse(t, exitFailed, reading(string(whole[:at])), "bad.seer: the extraction is cut short")
		flipped := slices.Clone(whole)
		flipped[at] ^= 0x10
		refuse(t, exitFailed, reading(string(flipped)), "bad.seer: the extraction is ")
	}
	refuse(t, exitFailed, reading(string(whole)+string(whole)), "is damaged")
	refuse(t, exitFailed, reading("seer extraction 2\n"+string(whole[magic:])), "only extractions of format 1")
	refuse(t, exitFailed, []string{"extract", raw, out, "--out", "-"}, "together with other files")
	refuse(t, exitFailed, []string{"extract", out, raw, "--out", "-"}, "together with other files")
	refuse(t, exitFailed, []string{"extract", out, "--out", "-", "--lexicon", fileWith(t, "words.txt", "positive: twangy")}, "not made with this lexicon")
	refuse(t, exitUsage, []string{"extract", raw, "--out", out, "--format", "profile"}, "exists and is not a profile")
}
