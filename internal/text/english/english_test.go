package english

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"  -- The strap isn’t comfortable.":                         {"The strap isn’t comfortable."},
		"Bought it last week.The knobs are solid!":                  {"Bought it last week.", "The knobs are solid!"},
		"See https://a.example/b.c?d=1. Mail j.doe@a.example. Ok":   {"See https://a.example/b.c?d=1.", "Mail j.doe@a.example.", "Ok"},
		"It holds a 9 lb. Acme. It is 2 in. wide. Plug it in. Done": {"It holds a 9 lb. Acme.", "It is 2 in. wide.", "Plug it in.", "Done"},
		"✅ Light ❌ Not 😬 Acme":                                      {"Light", "Not 😬 Acme"},
		"It costs $3.50 at shop.com, e.g. in May. Ok":               {"It costs $3.50 at shop.com, e.g. in May.", "Ok"},
		"Dr. Lee likes the .73 mm pick. so do i.":                   {"Dr. Lee likes the .73 mm pick.", "so do i."},
		"Good...but short... Next time, a longer one.":              {"Good...but short...", "Next time, a longer one."},
		"1. Light\r\n2) Cheap\n* Loud":                              {"Light", "Cheap", "Loud"},
		`He said "wow!" Really?! :) Yes`:                            {`He said "wow!"`, "Really?!", "Yes"},
		"good toneThe case is thin It broke":                        {"good tone", "The case is thin", "It broke"},
		"I read The Times when 2 < 3 and 5 > 4":                     {"I read The Times when 2 < 3 and 5 > 4"},
		"A fine clip\n ... !":                                       {"A fine clip"},
		"":                                                          nil,
	} {
		var got []string
		for _, s := range Sentences(text) {
			got = append(got, s.Span.Of(text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func words(tokens []Token) string {
	var all []string
	for _, t := range tokens {
		all = append(all, t.Word)
	}
	return strings.Join(all, " ")
}

func TestTokens(t *testing.T) {
	got := words(Sentences("Itʼs TOP-notch & isn’t 1/4”—nice")[0].Tokens)
	if want := `it 's top-notch & is n't 1/4 " ‒ nice`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpansAreOrderedInAnyText(t *testing.T) {
	pieces := []string{"a", "The", "It", "n't", "'", "s", ".", "!", " ", "\n", "@", "www", "com", "😬", "\ufe0f", "1", "é", "\xff", "-", "(", `"`}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 400).Draw(t, "pieces"), "")
		end := 0
		for _, s := range Sentences(text) {
			Tag(s.Tokens)
			if len(s.Tokens) > MaxTokens {
				t.Fatalf("%d tokens", len(s.Tokens))
			}
			for _, token := range s.Tokens {
				if token.Span.Start < end || token.Span.End <= token.Span.Start || token.Span.End > len(text) || token.Word == "" {
					t.Fatalf("token %+v after byte %d", token, end)
				}
				end = token.Span.End
			}
		}
	})
}

func TestNounPhrases(t *testing.T) {
	tokens := Sentences("The battery life is good and the new screen has bright colors.")[0].Tokens
	Tag(tokens)
	var got []string
	for _, phrase := range NounPhrases(tokens) {
		got = append(got, words(phrase))
	}
	if want := []string{"battery life", "new screen", "bright colors"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSingular(t *testing.T) {
	for plural, want := range map[string]string{
		"knobs": "knob", "batteries": "battery", "switches": "switch", "cases": "case", "knives": "knife", "cookies": "cookie",
		"bass": "bass", "lens": "lens", "chorus": "chorus", "menus": "menu", "feet": "foot", "os": "os", "data": "data",
		"volume_knobs": "volume_knob", "prices": "price", "sizes": "size", "": "",
	} {
		if got := Singular(plural); got != want {
			t.Errorf("Singular(%q) = %q, want %q", plural, got, want)
		}
	}
}
