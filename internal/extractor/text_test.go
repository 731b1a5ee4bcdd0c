package extractor

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
)

// wrap breaks the lines of a text as a mail program does.
func wrap(words []string, width int) string {
	text, length := words[0], len([]rune(words[0]))
	for _, word := range words[1:] {
		n := len([]rune(word))
		if length += 1 + n; length > width {
			text, length = text+"\n"+word, n
		} else {
			text += " " + word
		}
	}
	return text
}

func TestTagsWrappingAndEmojiChangeNoVerdict(t *testing.T) {
	sentences := []string{
		"I really do not like the handle.", "The lid never feels sturdy.", "It doesn't have a good spout.",
		"Sadly I don't think the base is stable.", "Neither the cord nor the plug is reliable.", "The finish is lovely, but the hinge broke.",
		"It would be nice if it had a comfortable grip.", "My old Acme kettle had a terrible whistle.", "No problems with the switch.",
		"The filter is great for loose tea, e.g. Assam.", "THE GAUGE IS NOT ACCURATE.",
	}
	e := New(Learnt{})
	rapid.Check(t, func(t *rapid.T) {
		plain := strings.Join(rapid.SliceOfN(rapid.SampledFrom(sentences), 1, 4).Draw(t, "sentences"), " ")
		words := strings.Fields(plain)
		for range rapid.IntRange(0, 3).Draw(t, "emoji") {
			at := rapid.IntRange(0, len(words)-1).Draw(t, "at")
			words[at] += rapid.SampledFrom([]string{"😬", " ❤️", " 👍🏽", " 🤷‍♀️"}).Draw(t, "emoji")
		}
		text := wrap(strings.Fields(strings.Join(words, " ")), rapid.IntRange(1, 100).Draw(t, "width"))
		for range rapid.IntRange(0, 3).Draw(t, "tags") {
			word := rapid.SampledFrom(strings.Fields(plain)).Draw(t, "word")
			tag := rapid.SampledFrom([][2]string{{"<b>", "</b>"}, {"<EM>", "</EM>"}, {`<span id="x">`, "</span>"}}).Draw(t, "tag")
			if len(word) > 2 {
				text = strings.Replace(text, word, tag[0]+word+tag[1], 1)
			}
		}
		if got, want := brief(e.Mentions(text)), brief(e.Mentions(plain)); got != want {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	})
}

func TestOtherLanguagesAreCountedAndGiveNoMention(t *testing.T) {
	var s sample
	for _, text := range []string{
		"Der Deckel ist super und die Farbe ist cool.", "Le design est excellent.", "Muy buen precio, ideal.", "Отличный чайник, super design",
		"とても良いケトルです。", "Kansi sulkeutuu tiiviisti, vesi kiehuu nopeasti, kahva pysyy viileänä, ihana design.",
	} {
		s.add(1, corpus.Review{}, text)
	}
	foreign := len(s)
	for _, text := range []string{"Sturdy lid.", "Great pico de gallo", "Loved the crème brûlée at Le Petit Café de la Gare", "5/5", "Meh", "The lid is good. Es ist ein super Design."} {
		s.add(1, corpus.Review{}, text)
	}
	e := New(Learnt{})
	parsed, _ := e.Parse(s)
	for i, p := range parsed {
		if got := brief(e.Resolve(p)); p.NotEnglish != (i < foreign) || p.NotEnglish && got != "" || strings.Contains(got, "design") {
			t.Errorf("%q: not English is %v, with the mentions %q", p.Text, p.NotEnglish, got)
		}
	}
}
