package extractor

import (
	"fmt"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// luggage is a category of many kinds of product.
func luggage() (s sample) {
	for i := range 20 {
		s.add(10, corpus.Review{Item: fmt.Sprint("other", i)}, "The zipper is smooth and the lining is soft. I think Acme and Zenith make them.")
	}
	s.add(5, corpus.Review{Item: "strap"}, "This strap is sturdy. The buckle is great.")
	s.add(5, corpus.Review{Item: "tags"}, "These tags are great at this price. The price is great.")
	s.add(5, corpus.Review{Item: "bag"}, "I love this bag. The strap is sturdy. Zenith is great. Acme is great.")
	s.add(1, corpus.Review{Item: "bag"}, "I carry it by this strap.")
	s.add(3, corpus.Review{Item: "suitcase"}, "This suitcase is great.")
	s.add(90, corpus.Review{Item: "wheels"}, "I put them on my suitcase.")
	return s
}

func (e *Extractor) briefOf(item, title, text string) string {
	parsed, _ := e.Parse([]Review{{Review: corpus.Review{Item: item}, Title: title, Text: text}})
	return brief(e.Resolve(parsed[0]))
}

func TestAnItemsOwnNameIsNoAspect(t *testing.T) {
	e := luggage().learn(t, lexicon.Custom{})
	for _, c := range []struct{ item, title, text, want string }{
		{"strap", "", "The leather strap is ugly.", "? ugly-"},
		{"bag", "", "The strap is ugly.", "strap ugly-"},
		{"bag", "", "The bag is ugly.", "? ugly-"},
		{"tags", "", "The tags are ugly. The price is awful.", "? ugly-, price awful-"},
		{"suitcase", "", "The suitcase is ugly.", "? ugly-"},
		{"wheels", "", "The suitcase is ugly.", "suitcase ugly-"},
		{"new", "", "The strap is ugly.", "? ugly-"},
		{"new", "", "I bought this bag. The strap is ugly.", "strap ugly-"},
		{"new", "Acme Bag with Strap", "The bag is great. The strap is ugly.", "? great+, strap ugly-"},
		{"new", "Joe's Zipper", "The zipper is ugly.", "zipper ugly-"},
		{"new", "Acme Bag for Zenith Cameras", "The Acme bag is great. The Zenith bag is ugly. I think Zenith is awful.", "? great+"},
		{"new", "Camera Bag", "I think this Zenith is great.", "? great+"},
	} {
		if got := e.briefOf(c.item, c.title, c.text); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	e = luggage().learn(t, lexicon.Custom{Aspects: []string{"strap"}})
	if got := e.briefOf("strap", "", "The strap is ugly."); got != "strap ugly-" {
		t.Errorf("the user's own aspect: got %q", got)
	}
}

func TestATitleNamesAnItemThatNoReviewDoes(t *testing.T) {
	s := append(luggage(), Review{Review: corpus.Review{Item: "lock"}, Title: "Acme Padlock, Red", Text: "The padlock is sturdy."})
	if got := s.learn(t, lexicon.Custom{}).briefOf("lock", "Acme Padlock, Red", "The padlock is ugly."); got != "? ugly-" {
		t.Errorf("got %q", got)
	}
}

func TestTheItemsOwnBrandRaisesNoDoubt(t *testing.T) {
	const text = "The zipper is great. The lining is great. The Acme buckle was ugly."
	e := New(Learnt{})
	if with, without := e.briefOf("", "Acme Bag", text), e.briefOf("", "", text); with != without+", acme_buckle ugly-" {
		t.Errorf("with the title %q, and without it %q", with, without)
	}
}

func TestParseTitle(t *testing.T) {
	for title, head := range map[string]string{
		"Acme Guitar Strap with Pick Holder, Black": "strap",
		"Acme EJ16 Bronze Strings 3 Pack":           "string",
		"Clip-On Tuner SN-5 (Blue)":                 "tuner",
		"Water Filter for Zenith Fridges":           "filter",
		"Desk Lamp - Dimmable":                      "lamp",
		"1984":                                      "",
		"":                                          "",
	} {
		if got := parseTitle(title); got.Head != head || slices.Contains(got.Words, "zenith") {
			t.Errorf("%q: got %+v, want the head %q", title, got, head)
		}
	}
}

func TestSlipsAndSizesAreNoPartOfAName(t *testing.T) {
	for text, want := range map[string]string{
		"I love the hair l got.":               "hair love+",
		"The conditioner has a great scent k.": "scent great+",
		"The vitamin C is great.":              "vitamin_c great+",
		"The 12oz bottle is great.":            "bottle great+",
		"The 4k screen is great.":              "4k_screen great+",
	} {
		if got := brief(New(Learnt{}).Mentions(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
