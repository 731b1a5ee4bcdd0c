package serve

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/browsertest"
	"github.com/seer-toolkit/seer/internal/sample"
)

// longItem is an id with no place to break a line.
var longItem = strings.Repeat("W", 150)

// pageTest is a browser, and a server whose model has hundreds of items.
type pageTest struct {
	*browser
	r *running
}

func TestPage(t *testing.T) {
	tab, dir, items := browsertest.New(t), filepath.Join(t.TempDir(), "model"), []string{longItem}
	for i := 1; i < 300; i++ {
		items = append(items, fmt.Sprintf("B%04d", i))
	}
	must(t, fit(dir, 1, items...))
	r := startWith(t, only(dir), Options{})
	for _, part := range []struct {
		name string
		test func(*pageTest)
	}{
		{"finding an item and users", (*pageTest).finding},
		{"a review", (*pageTest).review},
		{"aspects", (*pageTest).aspects},
		{"edits", (*pageTest).edits},
		{"markup", (*pageTest).markup},
		{"layout", (*pageTest).layout},
		{"restarts", (*pageTest).restarts},
	} {
		t.Run(part.name, func(t *testing.T) { part.test(&pageTest{&browser{t, tab}, r}) })
	}
}

// open loads the page afresh, with some choices.
func (p *pageTest) open(choices string) {
	p.do(chromedp.Navigate(p.r.URL() + "/?" + rand.Text() + choices)) // a new fragment alone loads nothing
}

// explains waits until a column shows the library's explanation, with all its marks.
func (p *pageTest) explains(column string, request seer.Request) {
	p.t.Helper()
	m := p.r.models[p.r.models.names()[0]].acquire()
	defer m.release()
	e, err := m.Explain(p.ctx, request)
	must(p.t, err)
	if len(e.Sentences) == 0 {
		p.t.Fatalf("%+v has no sentence to show", request)
	}
	parts := map[string][]string{}
	add := func(selector, text string) { parts[selector] = append(parts[selector], text) }
	for _, s := range e.Sentences {
		add(".said", s.Text)
		add(".source mark", s.Original)
		for selector, span := range map[string][2]int{".said .aspect": s.AspectSpan, ".said .opinion": s.OpinionSpan} {
			if span[0] < span[1] {
				add(selector, s.Text[span[0]:span[1]])
			}
		}
	}
	for selector, want := range parts {
		p.shows(column+" [aria-busy=false] "+selector, want...)
	}
}

func (p *pageTest) finding() {
	p.open("")
	m := p.r.models[""].acquire()
	defer m.release()
	s, err := m.samples()
	must(p.t, err)
	p.explains("#user", seer.Request{User: s.users[0].id, Item: s.item})
	p.explains("#versus", seer.Request{User: s.users[1].id, Item: s.item})
	p.typeIn("#versus select", kb.ArrowDown)
	p.explains("#versus", seer.Request{User: s.users[2].id, Item: s.item})

	// A user is typed, and then the item's field is clicked.
	p.click(`#user [value="user"]`)
	p.typeIn(`#user [name="user"]`, sample.Hiker)
	p.click("#search")
	p.explains("#user", seer.Request{User: sample.Hiker, Item: s.item})
	p.shows("#matches", "20 of 313 items")
	p.click("#more")
	p.shows("#matches", "40 of 313 items")
	p.shows("#found :nth-child(21):focus small", "B0020")
	p.typeIn("#search", "TOTE 29")
	p.shows("#matches", "13 of 13 items")
	p.click(`#found [value="B0029"]`)
	p.shows("#item:focus", "Canvas Tote No. 29 B0029")
	p.explains("#user", seer.Request{User: sample.Hiker, Item: "B0029"})

	p.holds("history.back() ?? true")
	p.explains("#user", seer.Request{User: sample.Hiker, Item: s.item})
	p.holds("history.back() ?? true")
	p.explains("#user", seer.Request{Item: s.item})

	p.open("#item=none")
	p.holds(`$("#user .error")?.textContent.includes('"none" is not in this model')`)
	p.typeIn("#search", "day pack"+kb.Enter)
	p.shows("#item .title", sampleTitle)
}

func (p *pageTest) review() {
	const text = "The fabric is great."
	p.open("#user=hana&item=" + sample.Item)
	p.click(`#user [value="review"]`)
	p.typeIn("#user textarea", text)
	p.click("#user form button")
	for range 2 {
		p.shows("#user .understood", "Understood from the review: fabric.")
		p.explains("#user", seer.Request{Item: sample.Item, Reviews: []seer.Review{{Text: text}}})
		p.holds(`$("#user [name=user]").hidden && $("#user textarea").value == "` + text + `"`)
		p.do(chromedp.Reload())
	}
	p.open("#user-review=Hello&item=" + sample.Item)
	p.holds(`$("#user .notice")?.textContent.includes("were not used")`)
}

func (p *pageTest) aspects() {
	p.open("#user=hana&item=" + sample.Item)
	p.click(`#tree [value="zipper"]`)
	p.click(`#tree [value="strap"]`)
	p.typeIn(`.node:has([value="strap"]) [type="number"]`, kb.ArrowUp+kb.ArrowUp)
	chosen := seer.Request{User: sample.Hiker, Item: sample.Item, Demand: map[string]int{"zipper": 1, "strap": 3}}
	p.explains("#user", chosen)
	p.shows(".node:focus-within label", "strap")
	p.do(chromedp.Reload())
	p.explains("#user", chosen)
	p.typeIn("#filter", "Straps")
	p.shows("#tree label:has(:checked)", "strap")

	p.open("#user=hana&aspects=handle:2,zipper:1&item=B0001")
	p.holds(`$("#user .unmet")`)
	contains(p.t, p.values("#user .unmet")[0], "Found 1 of the 2 sentences asked for on handle.", "Found 0 of the 1 sentence asked for on zipper.")
	p.click(`[aria-label="Untick zipper"]`)
	p.shows("#demand:focus .chip", "handle (2)")
}

// draw shows some sentences in the first column, as if the server had sent them.
func (p *pageTest) draw(sentences ...seer.Sentence) {
	answer, err := json.Marshal(seer.Explanation{Sentences: sentences, Aspects: []seer.Aspect{}})
	must(p.t, err)
	p.holds(`import("./explanation.js").then(m => $("#user .answer").replaceChildren(...m.explanation(` + string(answer) + `)))`)
}

// edits draws its own, since which sentences a model edits depends on its training.
func (p *pageTest) edits() {
	edit := seer.Sentence{
		Text: "The price is bad.", Original: "The price is good.", Edited: true, Sentiment: 1, OpinionSpan: [2]int{13, 16},
		Aspect: "price", Reviewer: "wen", Confidence: 0.9, Support: 4, Source: new(seer.Source),
	}
	attested := edit
	attested.AttestedBy = []string{"What a bad price."}
	p.open("#item=B0001")
	p.shows("#user .said", "The handle is sturdy.")
	p.draw(edit, attested)
	const facts = "price · confidence 0.90 · support 4 · adapted from wen"
	p.shows("#user .facts", facts, facts)
	p.shows("#user .said .edited:not(.praise)", "bad", "bad")
	p.shows("#user .original del", "good", "good")
	p.shows("#user .source mark", edit.Original, edit.Original)
	p.shows("#user .attested :is(b, q)", "Not attested:", "Attested by", attested.AttestedBy[0])
}

func (p *pageTest) markup() {
	p.open("#aspects=zipper&user=<b>&item=" + url.QueryEscape(markupItem))
	p.explains("#user", seer.Request{Item: markupItem, Demand: map[string]int{"zipper": 1}})
	contains(p.t, p.values("#user .notice")[0], `"<b>"`)
	p.shows("#item", markupItem)
	// Training cleans tags out of reviews, but a model of format 1 may hold them.
	p.draw(seer.Sentence{Text: markupSentence, Original: markupSentence, Edited: true, AttestedBy: []string{markupItem}, Source: &seer.Source{After: markupItem}})
	p.shows("#user :is(.said, q, .source span)", markupSentence, markupItem, markupSentence+markupItem)
	p.holds(`!$("main script, main img, .notice b") && !window.ran`)
	p.holds(`performance.getEntriesByType("resource").every(r => new URL(r.name).origin == location.origin)`)
}

func (p *pageTest) layout() {
	const fits = `[...document.querySelectorAll("body *")].every(e => e.getBoundingClientRect().right <= %d) && $("#tree").scrollWidth == $("#tree").clientWidth`
	for _, width := range []int64{390, 1280} {
		p.do(chromedp.EmulateViewport(width, 844))
		for _, choices := range []string{"#item=" + longItem + "&versus=" + longItem, "#aspects=strap:2,zipper," + longItem[:100] + "&item=" + sample.Item} {
			p.open(choices)
			p.holds(`$("#user .said") && $("#versus .said") && $(".node") && $("#item .title")`)
			p.holds(`$("#user .said").getBoundingClientRect().bottom < innerHeight`)
			p.click("#search")
			p.shows("#matches", "20 of 313 items")
			p.holds(fmt.Sprintf(fits, width))
			// No name, count or header is squeezed onto a second line.
			p.holds(`[...document.querySelectorAll(".node label span, .mentions, th, td + td")].every(e => {
				const text = new Range();
				text.selectNode(e.lastChild);
				return text.getClientRects().length == 1;
			})`)
		}
	}
	p.open("#user=hana")
	p.holds(`$("#user .said")`)
	p.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Tab))
	p.holds(`$("#user [name=user]:focus")`)
}

func (p *pageTest) restarts() {
	dir := p.r.dir
	restart := func(dirs map[string]string, opts Options) {
		opts.Address = p.r.listener.Addr().String()
		p.r = startWith(p.t, dirs, opts)
	}
	stop := func() {
		p.r.stop()
		must(p.t, p.r.wait())
	}
	p.open("#user=hana&item=summit-40")
	p.explains("#user", seer.Request{User: sample.Hiker, Item: "summit-40"})
	stop()
	p.holds(`location.hash = "user=hana&item=` + sample.Item + `"`)
	p.holds(`$("#failure").textContent.startsWith("The server does not answer.")`)

	restart(only(dir), Options{})
	p.shows("#failure", "")
	p.explains("#user", seer.Request{User: sample.Hiker, Item: sample.Item})
	p.holds(`$("#tree [value=zipper]")`)
	stop()

	restart(map[string]string{"bags": newModel(p.t), "totes": dir}, Options{Token: "sesame", ReviewerIDs: true})
	p.holds(`$("#token:focus")`)
	p.typeIn("#token", "sesam"+kb.Enter)
	p.shows("#failure", "That is not this server’s token.")
	p.typeIn("#token", "e"+kb.Enter)
	p.holds(`$("#model").textContent.startsWith("13 items") && $("#item:focus")`)
	p.explains("#user", seer.Request{User: sample.Hiker, Item: sample.Item})
	p.click(`#user [name="user"]`)
	p.shows("#user-list option", sample.Hiker)
	p.typeIn("#name", kb.ArrowDown)
	p.holds(`$("#model").textContent.startsWith("313 items") && location.hash == "#model=totes"`)
}
