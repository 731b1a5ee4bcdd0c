package lexicon

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestForms(t *testing.T) {
	for word, want := range map[string]Entry{
		"sturdier":    {Class: Adjective | Comparative, Polarity: 1, Base: "sturdy"},
		"biggest":     {Class: Relative, Polarity: 1, Base: "big"},
		"horribly":    {Class: Adverb, Polarity: -1, Base: "horrible"},
		"unsturdy":    {Class: Adjective, Polarity: -1, Base: "unsturdy"},
		"slipped":     {Class: SubjectOpinion, Polarity: -1, Base: "slip"},
		"falls_apart": {Class: SubjectOpinion, Polarity: -1, Base: "fall_apart"},
		"top-notch":   {Class: Adjective, Polarity: 1, Base: "top_notch"},
		"glitches":    {Class: Noun, Polarity: -1, Base: "glitch"},
		"heroic":      {Class: FromVADER, Polarity: 1},
	} {
		if got := English()[word]; got.Class&want.Class != want.Class || got.Polarity != want.Polarity || got.Base != want.Base {
			t.Errorf("%s: got %+v, want %+v", word, got, want)
		}
	}
	for _, word := range []string{"other", "first", "new", "acoustic"} {
		if English()[word].Is(Opinions) {
			t.Errorf("%s is an opinion", word)
		}
	}
}

func TestSectionsNameTheClassesInOrder(t *testing.T) {
	for name, want := range map[string]Class{"copula": Copula, "whole-product": WholeProduct, "fixed-noun": FixedNoun, "adjective": Adjective, "noun": Noun} {
		if got := parseSection(name).Class; got != want {
			t.Errorf("[%s] is the class %b, want %b", name, got, want)
		}
	}
}

func TestPairPolarity(t *testing.T) {
	for pair, want := range map[[2]string]int8{{"long", "life"}: 1, {"short", "life"}: -1, {"long", "wait"}: -1, {"short", "wait"}: 1, {"long", "nose"}: 0} {
		if got := PairPolarity(pair[0], pair[1]); got != want {
			t.Errorf("%v: got %d, want %d", pair, got, want)
		}
	}
}

func readCustom(t *testing.T, text string) (Custom, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "words.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadCustom(path)
}

func TestReadCustom(t *testing.T) {
	want := Custom{Aspects: []string{"neck_profile", "fret"}, NotAspects: []string{"box"}, Positive: []string{"twangy"}, NotOpinions: []string{"cool"}, Withhold: []string{"acme_2000s"}}
	for _, text := range []string{
		"aspect: neck profile, fret\nnot aspect: box\npositive: twangy\nnot opinion: cool\nwithhold: acme 2000s",
		"\ufeff# mine\r\nAspects: Neck Profiles; frets,\r\n\r\nNot Aspects : \"boxes\" # no parcels\r\nPOSITIVE:Twangy\r\nnegative:\r\nnot opinions: cool\r\nWithhold: ACME 2000s",
	} {
		if got, err := readCustom(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"aspect: neck\ntwangy":                   `words.txt:2: "twangy" has no colon`,
		"good: twangy":                           `words.txt:1: "good" is not one of`,
		"positive: twangy\n\nnegative: Twangy":   `words.txt:3: line 1 says the opposite of "twangy"`,
		"aspect: caf\xe9":                        "not UTF-8",
		"aspect: " + strings.Repeat("word ", 20): "put commas between",
	} {
		if _, err := readCustom(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWithLeavesTheSharedLexiconAlone(t *testing.T) {
	l := English().With(Custom{Negative: []string{"cool", "well_worn"}})
	if l["cool"].Polarity != -1 || English()["cool"].Polarity != 1 || !l["well"].Is(Adverb) || !l["well-worn"].Is(FromUser) {
		t.Errorf("cool is %+v, and was %+v; well is %+v", l["cool"], English()["cool"], l["well"])
	}
}
