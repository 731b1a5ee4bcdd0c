package wordpiece

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// tokenizerFile is what is used of a tokenizer.json.
type tokenizerFile struct {
	AddedTokens []struct {
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string
		CleanText    bool  `json:"clean_text"`
		SplitCJK     bool  `json:"handle_chinese_chars"`
		StripAccents *bool `json:"strip_accents"` // nil follows Lowercase
		Lowercase    bool
	}
	PreTokenizer struct{ Type string } `json:"pre_tokenizer"`
	Model        struct {
		Type         string
		Unknown      string          `json:"unk_token"`
		Prefix       string          `json:"continuing_subword_prefix"`
		MaxWordRunes int             `json:"max_input_chars_per_word"`
		Vocabulary   json.RawMessage `json:"vocab"` // its form depends on Type
	}
}

// Read returns the tokeniser that a Hugging Face tokenizer.json describes. Its
// truncation and padding are ignored.
func Read(file []byte) (*Tokeniser, error) {
	var f tokenizerFile
	if err := json.Unmarshal(file, &f); err != nil {
		return nil, err
	}
	if err := f.checkSupported(); err != nil {
		return nil, err
	}
	n := f.Normalizer
	t := &Tokeniser{
		continuing: map[string]int32{}, maxWordRunes: f.Model.MaxWordRunes,
		clean: n.CleanText, splitCJK: n.SplitCJK, lowercase: n.Lowercase, stripAccents: *cmp.Or(n.StripAccents, &n.Lowercase),
	}
	if err := json.Unmarshal(f.Model.Vocabulary, &t.initial); err != nil {
		return nil, fmt.Errorf("the vocabulary: %w", err)
	}
	for subword, id := range t.initial {
		if id < 0 {
			return nil, fmt.Errorf("the vocabulary gives %q the id %d", subword, id)
		}
		t.Size = max(t.Size, int(id)+1)
		if rest, ok := strings.CutPrefix(subword, f.Model.Prefix); ok {
			t.continuing[rest] = id
		}
	}
	var missing error
	special := func(name string) int32 {
		id, ok := t.initial[name]
		if !ok {
			missing = fmt.Errorf("the vocabulary has no %q", name)
		}
		return id
	}
	t.CLS, t.SEP, t.unknown = special("[CLS]"), special("[SEP]"), special(f.Model.Unknown)
	return t, missing
}

func (f *tokenizerFile) checkSupported() error {
	for _, part := range []struct{ name, kind, supported string }{
		{"model", cmp.Or(f.Model.Type, "WordPiece"), "WordPiece"}, // old files do not name it
		{"normalizer", f.Normalizer.Type, "BertNormalizer"},
		{"pre_tokenizer", f.PreTokenizer.Type, "BertPreTokenizer"},
	} {
		if part.kind != part.supported {
			return fmt.Errorf("its %s is %q, and only %s is supported", part.name, part.kind, part.supported)
		}
	}
	for _, added := range f.AddedTokens {
		if !added.Special {
			return fmt.Errorf("it adds the word %q to its vocabulary, and added words are not supported", added.Content)
		}
	}
	if f.Model.MaxWordRunes < 1 {
		return errors.New("its model has no max_input_chars_per_word, so it is not WordPiece")
	}
	return nil
}
