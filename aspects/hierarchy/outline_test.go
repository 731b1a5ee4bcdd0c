package hierarchy

import (
	"strings"
	"testing"
)

// shape writes a tree on one line, with a ">" for each level.
func shape(tree *Tree) string {
	var lines []string
	for depth, s := range tree.RollUp(nil).All {
		line := strings.Repeat(">", depth) + strings.Join(append([]string{s.Name}, s.Synonyms...), "=")
		if s.Unsure {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

func TestOutlineAsPeopleWriteIt(t *testing.T) {
	const want = "phone >battery >>battery_life >display=screen >>glare?"
	for name, text := range map[string]string{
		"plain":    "phone\n  battery\n    battery life\n  display, screen\n    glare ?\n",
		"windows":  "\ufeffPhone\r\n\r\n\tBattery\r\n\t\tBattery Life \r\n\tDisplay; Screen\r\n\t\tglare?",
		"bullets":  "# my aspects\n- phone:\n  * battery\n    + battery_life\n  • display, screen\n    - glare ?\n---\n",
		"numbered": "1. phone\n   1.1. battery\n      1) battery life\n   1.2 display, screen\n      1) glare ?\n",
		"headings": "# Phone\n\n## Battery ##\n### Battery life\n## Display, screen\n### Glare?\n",
		"markdown": "# Written for the spring range.\n# Phone\n## **Battery**\n- [x] [battery life](life.md)\n## Display, screen\n* `glare` ?\n",
		"comments": "# my aspects\nphone\n# power\n  battery\n    # check this\n    battery life\n  display, screen\n    glare ?\n",
		"uneven":   " phone\n     battery\n\t\tbattery life\n   display, screen,\n     glare ?\n",
	} {
		if got := shape(must(ReadOutline(fileWith(t, "o.txt", text)))(t)); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for text, want := range map[string]string{
		"battery\n  life\nscreen\n":                 "product >battery >>life >screen",
		"# lid\n- hinge\n  - pin\n# base\n- feet\n": "product >lid >>hinge >>>pin >base >>feet",
		"battery\n":         "product >battery",
		"product\nscreen\n": "all_aspects >product >screen",
	} {
		if got := shape(must(ReadOutline(fileWith(t, "o.txt", text)))(t)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOneHeadingIsTheRootOfAMarkdownFile(t *testing.T) {
	if got := shape(must(ReadOutline(fileWith(t, "o.md", "# Kettle\n- lid\n- base\n")))(t)); got != "kettle >lid >base" {
		t.Errorf("got %q", got)
	}
}

func TestBadOutlines(t *testing.T) {
	for text, want := range map[string]string{
		"phone\n  key\n\n  Keys\n":     `o.txt:4: "keys" is on line 2 too`,
		"# nothing\n":                  "names no aspect",
		"<!DOCTYPE html>\n<h1>x</h1>":  "o.txt:1: this is HTML",
		strings.Repeat("x", maxName+1): "o.txt:1: a name may have",
	} {
		if _, err := ReadOutline(fileWith(t, "o.txt", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadPage(t *testing.T) {
	const page = `<html><head><title>Shop</title><script>var li = "<li>code</li>"</script></head><body>
<nav><ul><li>Home</li></ul></nav><ul><li><a href="/cart">Cart</a></li></ul>
<h1>Acme Phone 9</h1><h2>Technical Specifications</h2>
<h3>Display</h3>
<table><tr><th>Feature</th><th>Value</th></tr><tr><th>Resolution (px)</th><td>1080</td></tr><tr><td>Type</td><td>OLED</td></tr></table>
<h3>Camera</h3>
<ul><li><b>Zoom:</b> 3x<li>Lens<ul><li>Aperture: f/2<li>Resolution: high</ul><li>12 MP<li>It takes the best pictures that you have ever seen</ul>
<h2>More details</h2>
<table><tr><th rowspan=2>Battery</th><td><a href="/g">Charging</a></td><td>fast</td></tr><tr><td>Type</td><td>Li-ion</td></tr>
<tr><td colspan=2>Sound</td></tr><tr><td>Speakers</td><td>two</td></tr></table>
<dl><dt>Weight</dt><dd>150 g</dd></dl><footer><h2>Contact</h2></footer>`
	want := "product >display >>resolution >>display_type >camera >>zoom >>lens >>>aperture >>>lens_resolution " +
		">battery >>charging >>battery_type >sound >>speakers >weight"
	if got := shape(must(ReadOutline(fileWith(t, "p.html", page)))(t)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if _, err := ReadOutline(fileWith(t, "p.html", "<p>Only prose.</p>")); err == nil {
		t.Error("a page with no aspects was read")
	}
}
