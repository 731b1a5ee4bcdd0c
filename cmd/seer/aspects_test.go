package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
)

func TestAspectsOfCategoryAndItem(t *testing.T) {
	model := sampleModel(t)
	whole := decode[hierarchy.Summary](t, succeed(t, "aspects", "--model", model, "--json").stdout)
	sum := 0
	for _, item := range decode[map[string][]string](t, succeed(t, "aspects", "--model", model, "--items", "--json").stdout)["items"] {
		part := decode[hierarchy.Summary](t, succeed(t, "aspects", "--model", model, "--item", item, "--format", "json").stdout)
		own := 0
		for _, node := range part.All {
			own += node.Own
		}
		if sum += own; own != part.Mentions {
			t.Errorf("item %s has %d mentions, and its nodes have %d", item, part.Mentions, own)
		}
	}
	if sum != whole.Mentions || sum == 0 {
		t.Errorf("the category has %d mentions, and its items have %d", whole.Mentions, sum)
	}
	top := whole.Children[0]
	for format, want := range map[string]string{"text": "--items lists them all", "graphviz": "n0 -> n1", "outline": "\nproduct"} {
		if got := succeed(t, "aspects", "--model", model, "--format", format).stdout; !strings.Contains(got, want) || !strings.Contains(got, top.Name) {
			t.Errorf("%s lacks %q or %q:\n%s", format, want, top.Name, got)
		}
	}
	if got := succeed(t, "aspects", "--model", model, "--min-mentions", "18446744073709551615").stdout; !strings.Contains(got, "are not shown") {
		t.Errorf("hidden aspects are not counted:\n%s", got)
	}
}

func TestAFewReviewsAnswerForWordsThatNoneHas(t *testing.T) {
	reviews := fileWith(t, "reviews.csv", `user,item,text
a,x,The tone is lovely.
b,x,It's too heavy.
c,x,The strap isn't comfortable.
d,x,The cost is reasonable.
e,x,The cushioning is wonderful.
`)
	train := func(flags ...string) string {
		model := filepath.Join(t.TempDir(), "m")
		trainManifest(t, append(flags, reviews, "--out", model)...)
		for aspect, want := range map[string]string{"sound": "tone", "weight": "heavy", "price": "cost", "comfort": "cushioning"} {
			got := decode[seer.Explanation](t, succeed(t, "explain", "--json", "--model", model, "--user", "z", "--item", "x", "--aspects", aspect).stdout)
			if len(got.Sentences) != 1 || !strings.Contains(got.Sentences[0].Text, want) {
				t.Errorf("%s with %q: got %+v, want the sentence with %q", aspect, flags, got.Sentences, want)
			}
		}
		return succeed(t, "aspects", "--model", model, "--format", "outline").stdout
	}
	outline := train()
	if again := train("--outline", fileWith(t, "outline.txt", outline)); again != outline {
		t.Errorf("the outline\n%s\ncame back as\n%s", outline, again)
	}
	train("--outline", fileWith(t, "outline.txt", "guitar\n  sound\n  body\n    weight\n"))
}

func TestAspectsRefusals(t *testing.T) {
	refuse(t, exitUsage, []string{"aspects"}, "--model")
	refuse(t, exitUsage, []string{"aspects", "--model", "m", "--format", "xml"}, "graphviz")
	refuse(t, exitUsage, []string{"aspects", "--model", "m", "--format", "outline", "--json"}, "cannot both")
	refuse(t, exitUsage, []string{"aspects", "--model", "m", "--items", "--item", "x"}, "--items goes only")
	refuse(t, exitFailed, []string{"aspects", "--model", sampleModel(t), "--item", "nothing"}, `"nothing"`, "--items")
}
