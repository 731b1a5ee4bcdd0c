package screen

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// unfit has a sentence for each kind, with what must go in «».
var unfit = map[Reason][]string{
	Contact: {
		"Nice lid, ring «(202) 555-0187» to ask.", "The lid is good, «+44 20 7946 0958».", "Good lid, «555-0142» any time.", "Good lid, «06 12 34 56 78».",
		"Good lid «2025550187».", "Good lid «202/555/0187».", "The lid is fine, «pat.lee@mail.example.org» knows.", "Good lid, «pat at gmail dot com».", "Good lid, «pat(at)post.org».",
		"Thanks «@lidreviews» for the tip.", "It came late to «221B Baker Street, London».", "They left it at «9 larch road» again.", "Shop is at «4410 N. Mesa Dr».",
		"Send it to «PO Box 771».", "My «order number is A88213» and the lid is bad.", "The lid of «order #301-5550187-1234567» is bad.", "«Regards, Pat Lee»",
	},
	Link: {
		"See «https://lids.example/a?b=c».", "Cheaper on «www.lids.store» today.", "Cheaper on «bestlids.com».", "Good lid, «t.me/lids».",
		"Good lid, «lids dot com».", "Good lid, «shop.lids.co.uk/sale».",
	},
	Advert: {"«The lid is great, use code SAVE20 for a discount.»", "«Check out my channel for more on this good lid!»", "«Good lid, DM me.»"},
	Profanity: {
		"The lid is «fucking» great.", "The lid is «SHITTY».", "The lid is «f***ing» loose.", "The lid is «sh1t».", "A pain in the «a$$».", "The lid is «crap»!",
		"«Fuuuuck» this lid.", "A kick-«ass» lid.", "The lid is «retarded».", "The lid is «sh!t».", "It is loud «as hell».", "Pure «bullshít».",
	},
	Garbled: {"The lid «doesn\uFFFDt» fit.", "The lid «doesnâ€™t» fit.", "A good lid «<img src=x>» indeed.", "A good lid «[[VIDEOID:0a1b]]»."},
	Custom:  {"Better than «Acme»'s lid.", "The «Big Rivals» lid is worse.", "A «knock-off» lid.", "Good «freebies» too."},
}

var shop = New([]string{"acme", "big_rival", "Knock off", "freeby"})

func TestEachKindIsWithheldAndMasked(t *testing.T) {
	for reason, sentences := range unfit {
		for _, marked := range sentences {
			before, rest, _ := strings.Cut(marked, "«")
			hidden, after, _ := strings.Cut(rest, "»")
			text := before + hidden + after
			if got := shop.Check(text); got != reason {
				t.Errorf("%q is %q, want %q", text, got, reason)
			}
			if got, want := shop.Mask("It came. "+text+"\nBye"), "It came. "+before+Removed+after+"\nBye"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestOrdinarySentencesPass(t *testing.T) {
	for _, text := range []string{
		"The flanger and the bass cassette are classy.", "The hoe has a sturdy butt.", "Shiitake and shitake, a cocktail in Scunthorpe.", "Hard to assess.",
		"A good tone.It lasts.So buy it.", "It covers 20-20000 Hz, or 500-1000 at $1,299.99.", "Gauges 10-13-17-26-36-46 feel good.", "Bought on 2021-03-04, or 3/14/2019.",
		"From 2012-2015 it was fine.", "I got two @ 9.99 each.", "It is a 5 minute drive away.", "A 2 TB Hard Drive is plenty.", "Smooth on 20 miles of road.",
		"The SM57 and the A55 are 5* gear, 100% solid.", "It is *really* good in C# and F#m.", "Size is < 5 cm, and I <3 it.", "The error code is clear.",
		"The café's crème brûlée is good.", "It records 44.1/48/96 kHz.", "Wow!it is good.", "Good for rock and/or jazz, e.g. solos.", "",
	} {
		if reason := shop.Check(text); reason != "" || shop.Mask(text) != text {
			t.Errorf("%q is withheld as %q: %q", text, reason, shop.Mask(text))
		}
	}
}

func TestAnyTextIsMaskedIfAndOnlyIfItIsWithheld(t *testing.T) {
	parts := []string{" ", ". ", "\n", "lid", "é", "*", "@", "!", "555-0142", "a.com", "shit", "dm me", "İ", "\xff", "1 A St", "<b>"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "")
		if masked := shop.Mask(text); (masked != text) != (shop.Check(text) != "") || strings.Contains(masked, "shit") {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}

func TestQuickTestsPassWhateverTheirPatternsMatch(t *testing.T) {
	parts := []string{" ", " ", " ", ", ", ".", "/", "-", "12", "12 Elm ", "at 4 oak ", "St", "Way", "lane", "P.O.", "box 7", "SW1", "1AA", "TX", "75001-1234", "com", "io"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 20, 60).Draw(t, "parts"), "")
		for _, p := range patterns() {
			for _, match := range p.FindAllString(text, -1) {
				if !p.possible(strings.ToLower(match)) {
					t.Fatalf("%q would be missed", match)
				}
			}
		}
	})
}
