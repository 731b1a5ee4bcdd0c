package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/browsertest"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// overflowing lists the elements that reach past the window, or past their own card.
const overflowing = `[...document.querySelectorAll("body *:not(svg *)")].filter(e => {
	const limit = Math.min(innerWidth, e.parentElement.closest(".card")?.getBoundingClientRect().right ?? Infinity);
	return e.getBoundingClientRect().right > limit + 1 || e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1;
}).map(e => e.outerHTML.slice(0, 80))`

// catalogue is the sample with hundreds more items, of one or two reviews each. All have long ids.
func catalogue(t *testing.T) []sampleReview {
	reviews := sampleReviews(t)
	for i, r := range slices.Clone(reviews) {
		r.User, r.Item = r.User+"-2", fmt.Sprint(i%250)
		reviews = append(reviews, r)
	}
	for i := range reviews {
		reviews[i].Item = strings.Repeat("0123456789ABCDEF", 8) + reviews[i].Item
	}
	return reviews
}

func TestPageInABrowser(t *testing.T) {
	tab, reviews := browsertest.New(t), catalogue(t)
	page, dir := pageOf(t, reviews)
	file := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(file, []byte(page), 0o600))
	must(t, chromedp.Do(tab, chromedp.Navigate("file://"+file)))
	evaluate := func(script string) []string {
		values, err := chromedp.Run(tab, chromedp.Evaluate[[]string](script))
		must(t, err)
		return values
	}
	texts := func(selector string) []string {
		return evaluate(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText.trim())`, selector))
	}

	// innerText leaves out what is closed, so all this is in plain sight.
	top, whole := texts("header")[0], texts("main")[0]
	for _, want := range []string{"262 items", "This model is", "Weakest:", "What to try:", "of such requests got no answer"} {
		if !strings.Contains(top, want) {
			t.Errorf("the top lacks %q:\n%s", want, top)
		}
	}
	for _, want := range []string{"δ (delta), how far", "θ (theta), how far", "cost, which is", "context2vec, which", "counts of the words used", "Coverage that also counts", "▲ 1.000"} {
		if !strings.Contains(whole, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	checkCounts(t, dir, whole, texts(".node:not(.head) > :nth-child(-n+2)"))

	evaluate(`[...document.querySelectorAll("details")].map(e => String(e.open = true))`)
	written := func(sentence string) bool {
		return slices.ContainsFunc(reviews, func(r sampleReview) bool { return strings.Contains(r.Text, sentence) })
	}
	for _, sentence := range texts(".answers > :not(.reference) > p:not(.note):not(:has(.tag)), .edit q") {
		if !written(sentence) {
			t.Errorf("%q passes for a reviewer's words", sentence)
		}
	}
	if edits := strings.Join(texts(".product .edit"), "\n"); !strings.HasPrefix(edits, "edited") || !strings.Contains(edits, "Attested by") || strings.Contains(edits, "Not attested") {
		t.Errorf("the edits are %q", edits)
	}

	// A sheet's width is in CSS pixels, less the margins of @page.
	for _, view := range []struct {
		name, media string
		width       int64
	}{{"a small phone", "screen", 320}, {"a phone", "screen", 390}, {"a tablet", "screen", 741}, {"A4", "print", 703}, {"Letter", "print", 725}} {
		must(t, chromedp.Do(tab, chromedp.EmulateViewport(view.width, 800)))
		_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: view.media})
		must(t, err)
		if wide := evaluate(overflowing); len(wide) > 0 {
			t.Errorf("%d elements are too wide for %s, such as %q", len(wide), view.name, wide[0])
		}
		if names := texts("tbody th"); len(names) < 100 || slices.Contains(names, "") {
			t.Errorf("on %s the rows are named %q", view.name, names)
		}
	}
}

// checkCounts compares the page's counts with the model's own. nodes has each aspect's name, and then its mentions.
func checkCounts(t *testing.T, dir, page string, nodes []string) {
	t.Helper()
	folder, err := bundle.Open(dir)
	must(t, err)
	defer folder.Close()
	c, err := folder.Corpus()
	must(t, err)
	tests := count(len(c.Only(corpus.Test).Reviews))
	if scopes := regexp.MustCompile(`Scored on \d+ of the `+tests+` test reviews`).FindAllString(page, -1); len(scopes) != 2 {
		t.Errorf("of %s test reviews, the page says %q", tests, scopes)
	}
	tallies, err := folder.Tallies()
	must(t, err)
	tree, err := folder.Tree()
	must(t, err)
	if first := tree.RollUp(tallies).Children[0]; !strings.HasPrefix(nodes[0], corpus.Spoken(first.Name)) || nodes[1] != count(first.Mentions) {
		t.Errorf("%s has %d mentions in all reviews, and the page has %q", first.Name, first.Mentions, nodes[:2])
	}
}
