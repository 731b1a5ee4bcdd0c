package serve

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// browser is one tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// click waits for an element to be visible, and clicks its middle with the mouse.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.holds(fmt.Sprintf(`$(%q)?.checkVisibility()`, selector))
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%q))`, selector)))
	must(b.t, err)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *browser) typeIn(selector, keys string) {
	b.t.Helper()
	b.holds(fmt.Sprintf(`$(%q)?.focus() ?? $(%[1]q) == document.activeElement`, selector))
	b.do(chromedp.KeyEvent(keys))
}

// values returns the text of each element that matches a selector.
func (b *browser) values(selector string) []string {
	b.t.Helper()
	values, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector)))
	must(b.t, err)
	return values
}

// shows waits until the elements that match a selector have these texts.
func (b *browser) shows(selector string, want ...string) {
	b.t.Helper()
	for try := 0; !slices.Equal(b.values(selector), want); try++ {
		if try == 1000 {
			b.t.Fatalf("%s shows %q, want %q", selector, b.values(selector), want)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// holds waits until a JavaScript expression is true, in which $ finds an element.
func (b *browser) holds(expression string) {
	b.t.Helper()
	until(b.t, expression, func() bool {
		ok, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`($ => Boolean(`+expression+`))(s => document.querySelector(s))`))
		if err != nil {
			b.t.Fatalf("%s: %v", expression, err)
		}
		return ok
	})
}
