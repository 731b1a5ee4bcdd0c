package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/browsertest"
	"github.com/seer-toolkit/seer/internal/sample"
)

// browser is one tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	return &browser{t, browsertest.New(t)}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b *browser) typeIn(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// values returns a property of each element that matches a selector.
func (b *browser) values(selector, property string) []string {
	b.t.Helper()
	values, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => String(e.%s))`, selector, property)))
	must(b.t, err)
	return values
}

// shows waits until the elements that match a selector have these texts.
func (b *browser) shows(selector string, want ...string) {
	b.t.Helper()
	for try := 0; !slices.Equal(b.values(selector, "textContent"), want); try++ {
		if try == 1000 {
			b.t.Fatalf("%s shows %q, want %q", selector, b.values(selector, "textContent"), want)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// explains waits until a column shows the library's explanation, with all its marks.
func (b *browser) explains(r *running, column int, request seer.Request) (edits int) {
	b.t.Helper()
	m := r.models[""].acquire()
	defer m.release()
	request.Sources = true
	e, err := m.Explain(b.ctx, request)
	must(b.t, err)
	if len(e.Sentences) == 0 {
		b.t.Fatalf("%+v has no sentence to show", request)
	}
	parts := map[string][]string{}
	add := func(selector, text string) { parts[selector] = append(parts[selector], text) }
	for _, s := range e.Sentences {
		add(".said", s.Text)
		add(".said .opinion", s.Text[s.OpinionSpan[0]:s.OpinionSpan[1]])
		add(".source mark", s.Original)
		if aspect := s.Text[s.AspectSpan[0]:s.AspectSpan[1]]; aspect != "" {
			add(".said .aspect", aspect)
		}
		if s.Edited {
			add(".original", "Original "+s.Original)
		}
	}
	for selector, want := range parts {
		b.shows(fmt.Sprintf(".column:nth-child(%d) %s", column, selector), want...)
	}
	return len(parts[".original"])
}

func TestPage(t *testing.T) {
	r, locked := start(t, Options{}), start(t, Options{Token: "sesame", ReviewerIDs: true})
	b := newBrowser(t)
	b.do(chromedp.Navigate(r.URL() + "/#item=summit-40"))
	b.explains(r, 1, seer.Request{Item: "summit-40"})
	if users := b.values(".column option", "value"); len(users) > 0 {
		t.Errorf("the page offers the users %q", users)
	}

	t.Log("two users, side by side")
	b.click("#item")
	b.typeIn("#item", sample.Item+kb.Enter)
	b.typeIn("#user", sample.Hiker+kb.Enter)
	b.typeIn("#versus", sample.Commuter+kb.Enter)
	b.explains(r, 1, seer.Request{User: sample.Hiker, Item: sample.Item})
	b.explains(r, 2, seer.Request{User: sample.Commuter, Item: sample.Item})

	t.Log("aspects from the tree, which a reload keeps")
	b.click(`#tree [value="zipper"]`)
	b.click(`#tree [value="stitching"]`)
	b.typeIn(`.node:has([value="stitching"]) [type="number"]`, kb.ArrowUp+kb.ArrowUp)
	chosen := seer.Request{User: sample.Commuter, Item: sample.Item, Demand: map[string]int{"zipper": 1, "stitching": 3}}
	b.explains(r, 2, chosen)
	b.do(chromedp.Reload())
	b.explains(r, 2, chosen)
	b.typeIn("#filter", "zipp")
	b.shows("#tree label:has(:checked)", "zipper")

	t.Log("a new user, from a review")
	b.click("#automatic")
	b.click(".column:nth-child(2) summary")
	b.typeIn(".column:nth-child(2) textarea", "The fabric is great."+kb.Tab)
	b.explains(r, 2, seer.Request{User: sample.Commuter, Item: sample.Item, Reviews: []seer.Review{{Text: "The fabric is great."}}})

	t.Log("edits beside their originals")
	b.do(chromedp.Navigate(r.URL() + "/#substitute=paper&aspects=zipper:4,strap:4,fabric:4&user=hana&item=" + sample.Item))
	if b.explains(r, 1, seer.Request{
		User: sample.Hiker, Item: sample.Item, Demand: map[string]int{"zipper": 4, "strap": 4, "fabric": 4}, Options: seer.Options{Substitute: seer.Paper},
	}) == 0 || len(b.values(".original del", "textContent")) == 0 {
		t.Error("no edit is shown")
	}

	t.Log("markup stays text")
	b.do(chromedp.Navigate(r.URL() + "/#aspects=zipper&user=<b>&item=" + url.QueryEscape(markupItem)))
	b.explains(r, 1, seer.Request{Item: markupItem, Demand: map[string]int{"zipper": 1}})
	contains(t, b.values("main", "textContent")[0], "<script>window.ran=1</script>", `<img src=x onerror="window.ran=1">`, `"<b>"`)
	if made, ran := b.values("main script, main img, .notice b", "tagName"), b.values("body", "ownerDocument.defaultView.ran"); len(made) > 0 || ran[0] != "undefined" {
		t.Errorf("markup made the elements %q, and set %q", made, ran)
	}

	t.Log("an unknown item")
	b.do(chromedp.Navigate(r.URL() + "/#item=none"))
	var loadFailure problem
	must(t, json.Unmarshal([]byte(r.send("/v1/aspects?item=none", nil).body), &loadFailure))
	b.shows(".answer", loadFailure.Error, loadFailure.Error)

	t.Log("a token, and users to pick from")
	b.do(chromedp.Navigate(locked.URL() + "/#item=" + sample.Item))
	b.typeIn("#token", "sesam"+kb.Enter)
	b.shows("#failure", "That is not this server’s token.")
	b.typeIn("#token", "e"+kb.Enter)
	b.do(chromedp.WaitVisible(chromedp.CSS(".said")))
	b.explains(locked, 2, seer.Request{User: b.values("#user-list option", "value")[1], Item: sample.Item})
	for _, address := range b.values("body", `ownerDocument.defaultView.performance.getEntriesByType("resource").map(r => new URL(r.name).origin).filter(o => o != location.origin)`) {
		if address != "" {
			t.Errorf("the page asked %s for something", address)
		}
	}
}
