package corpus

import (
	"maps"
	"strings"
	"testing"
)

func TestTitlesInEachForm(t *testing.T) {
	want := map[string]string{"007": `Ann's 12" Café & Bar`, "b": "None True"}
	for name, content := range map[string]string{
		"Amazon 2014": `{'asin': '007', 'price': 3.5, 'related': {'also_bought': ['b']}, 'title': 'Ann\'s 12" Caf\xc3\xa9 &amp; Bar', 'new': True}
{'asin': 'c', 'categories': [["Kids' Toys"]], 'brand': None}
{u'asin': u'b', u'title': u"None\xa0True"}`,
		"Amazon 2018": `{"asin": "007", "title": "Ann's 12\" <b>Café</b> &amp; Bar", "details": {"ASIN:": "007"}, "description": []}
{"asin": "c", "title": "` + strings.Repeat("var a = 1; ", 200) + `"}
{"asin": "b", "title": "None True"}
{"asin": "b", "title": "Another"}`,
		"Amazon 2023": `{"title": "Ann's 12\" Café & Bar", "details": {"Title": "x"}, "author": {"name": "n"}, "parent_asin": "007"}
{"title": " None\nTrue", "parent_asin": "b"}
{"title": "Unwanted", "parent_asin": "z"}`,
		"a shop's table": "ID;Name;Price\n007;Ann's 12\" Café & Bar;3\nb;None True;4\nc;NULL;5\n",
		"reviews":        "product_id\ttitle\tproduct_title\n007\tGood\tAnn's 12\" Café & Bar\nb\tBad\tNone True\nb\tFine\tNone True\n",
	} {
		got, _, err := LoadTitles(t.Context(), "-", func(item string) bool { return item != "z" }, Options{Stdin: strings.NewReader(content)})
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestTitlesSayWhatIsLeftOut(t *testing.T) {
	const content = "code,label\na,Kettle\na,Jug\nb,\nc,Mug\n,Lid\n"
	chosen := Columns{"item": "code", "title": "label"}
	for want, c := range map[string]struct {
		keep func(string) bool
		opts Options
	}{
		"--item-columns item=NAME,title=NAME":    {},
		`stdin:6: item "" is empty`:              {nil, Options{Columns: chosen}},
		`has none of the items: its ids, in the`: {func(string) bool { return false }, Options{Columns: chosen, SkipBad: true}},
		"2 items, and dropped 1 row as malformed, 1 row with no title, or one over 1 KiB, 1 row with a second": {nil, Options{Columns: chosen, SkipBad: true}},
	} {
		c.opts.Stdin = strings.NewReader(content)
		_, said, err := LoadTitles(t.Context(), "-", c.keep, c.opts)
		if err != nil {
			said = []string{err.Error()}
		}
		if !strings.Contains(strings.Join(said, "\n"), want) {
			t.Errorf("got %q, want %q in it", said, want)
		}
	}
}
