package wordpiece

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// suite is what testdata/reference.py writes.
type suite struct {
	Tokenizer json.RawMessage
	Cases     []struct {
		Text   string
		Tokens [][3]int
	}
}

func readSuite(t *testing.T, name string) (s suite, tokeniser *Tokeniser) {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(file, &s); err != nil || len(s.Cases) == 0 {
		t.Fatalf("%s has no cases: %v", name, err)
	}
	if tokeniser, err = Read(s.Tokenizer); err != nil {
		t.Fatal(err)
	}
	return s, tokeniser
}

func TestAgreesWithHuggingFace(t *testing.T) {
	for _, name := range []string{"uncased", "cased", "accents"} {
		s, tokeniser := readSuite(t, name)
		for _, c := range s.Cases {
			var got [][3]int
			for _, token := range tokeniser.Tokenise(c.Text) {
				got = append(got, [3]int{int(token.ID), token.Start, token.End})
			}
			if !slices.Equal(got, c.Tokens) {
				t.Errorf("%s: %+q gave %v, want %v", name, c.Text, got, c.Tokens)
			}
		}
	}
}

func TestTokensAreInOrderWithinAnyText(t *testing.T) {
	_, tokeniser := readSuite(t, "uncased")
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		previous := 0
		for _, token := range tokeniser.Tokenise(text) {
			if token.Start < previous || token.End <= token.Start || token.End > len(text) || int(token.ID) >= tokeniser.Size {
				t.Fatalf("%+v follows byte %d of %d", token, previous, len(text))
			}
			previous = token.Start
		}
	})
}

func TestReadRefusesOtherKinds(t *testing.T) {
	s, _ := readSuite(t, "uncased")
	for _, c := range []struct{ old, replacement, want string }{
		{`"WordPiece"`, `"Unigram"`, `its model is "Unigram"`},
		{"BertNormalizer", "Precompiled", `its normalizer is "Precompiled"`},
		{"BertPreTokenizer", "ByteLevel", `its pre_tokenizer is "ByteLevel"`},
		{`"special": true`, `"special": false`, "added words"},
		{`"[CLS]": 1`, `"<s>": 1`, `no "[CLS]"`},
		{`"[CLS]": 1`, `"[CLS]": -1`, "the id -1"},
		{"{", "", "invalid character"},
	} {
		_, err := Read([]byte(strings.Replace(string(s.Tokenizer), c.old, c.replacement, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q in it", c.replacement, err, c.want)
		}
	}
}
