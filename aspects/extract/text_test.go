package extract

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
		"Der Deckel ist super und die Farbe ist cool.", "Le design est excellent.", "Muy buen producto, ideal.", "Отличный чайник, super design",
		"とても良いケトルです。", "Kansi sulkeutuu tiiviisti, vesi kiehuu nopeasti, kahva pysyy viileänä, ihana design.",
	} {
		s.add(1, corpus.Review{}, text)
	}
	foreign := len(s.texts)
	for _, text := range []string{"Sturdy lid.", "Great pico de gallo", "Loved the crème brûlée at Le Petit Café de la Gare", "5/5", "Meh", "Caf\ufffd. The lid is good. Es ist ein super Design."} {
		s.add(1, corpus.Review{}, text)
	}
	result, err := run(t.Context(), s.reviews, inMemory(s.texts), Options{}, func(m corpus.Mention) error {
		if m.Review < foreign || m.Aspect == "design" {
			t.Errorf("got %+v", m)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = "left out 6 of 12 reviews for not being in English, and 1 sentence for garbled characters, the mark of a wrong encoding"
	if got := result.Summary.LeftOut(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestOneStrayRatingChangesNoOtherReview(t *testing.T) {
	praises := func(stray float64) int {
		var s sample
		s.add(100, rated(5, corpus.Train), "The Acme lid is sturdier.")
		s.add(100, rated(2, corpus.Train), "The Acme lid is sturdier.")
		s.add(1, rated(stray, corpus.Train), "It came on Monday.")
		result, err := run(t.Context(), s.reviews, inMemory(s.texts), Options{}, func(corpus.Mention) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		return result.Summary.Positive
	}
	if a, b, c := praises(5), praises(50), praises(-50); a != 100 || b != a || c != a {
		t.Errorf("%d praises, %d with a rating of 50, and %d with one of -50", a, b, c)
	}
}
