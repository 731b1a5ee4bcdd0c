package bundle

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/english"
	"github.com/seer-toolkit/seer/internal/text/screen"
)

// minUniqueWords is the length from which a text is taken to have only one author.
const minUniqueWords = 10

// Removals lists what was forgotten and what is hidden. It holds only hashes, so it
// recognises an id or a text that it is shown, and cannot give one back.
type Removals struct {
	// Forgotten has the hashes of users, items, reviews and reviews' texts.
	Forgotten hashSet `json:"forgotten,omitempty"`
	// Hidden has the hashes of sentences, by the hash of their item.
	Hidden map[string]hashSet `json:"hidden,omitempty"`
}

// hashSet is a sorted list. Its methods leave it as it is.
type hashSet []string

func (s hashSet) has(hash string) bool {
	_, found := slices.BinarySearch(s, hash)
	return found
}

func (s hashSet) with(hashes ...string) hashSet {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s, hashes))))
}

// hashOf returns the first 128 bits of the SHA-256 of some strings, each led by its length.
func hashOf(values ...string) string {
	var data []byte
	for _, value := range values {
		data = fmt.Appendf(data, "%d:%s", len(value), value)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Words returns the letters and digits of a text in lower case, with one space between
// words. Texts with the same Words are the same to Removals. Stored hashes depend on it.
func Words(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(clean.Entities(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ")
}

// IsEmpty reports whether nothing was forgotten and nothing is hidden.
func (r *Removals) IsEmpty() bool { return len(r.Forgotten)+len(r.Hidden) == 0 }

// Merge adds what other lists.
func (r *Removals) Merge(other *Removals) {
	r.Forgotten = r.Forgotten.with(other.Forgotten...)
	for item, sentences := range other.Hidden {
		r.setHidden(item, r.Hidden[item].with(sentences...))
	}
}

// Forget lists a user, an item or, given both, one review. It also lists the longer texts of
// reviews, which a shop's next export may give under another id, such as "[deleted]".
func (r *Removals) Forget(user, item string, reviews []corpus.Review, texts []string) {
	hashes := []string{hashOf("id", user, item)}
	for i, text := range texts {
		if words := Words(clean.Text(text)); user != "" && strings.Count(words, " ")+1 >= minUniqueWords {
			hashes = append(hashes, hashOf("texts", reviews[i].Item), hashOf("text", reviews[i].Item, words))
		}
	}
	r.Forgotten = r.Forgotten.with(hashes...)
}

// Forgets reports whether a review must be left out. Each of the three may be empty.
func (r *Removals) Forgets(user, item, text string) bool {
	has := func(values ...string) bool { return len(r.Forgotten) > 0 && r.Forgotten.has(hashOf(values...)) }
	return has("id", user, "") || has("id", "", item) || has("id", user, item) ||
		has("texts", item) && has("text", item, Words(clean.Text(text)))
}

// Hide lists a sentence of an item, or if hidden is false, takes it off the list.
func (r *Removals) Hide(item, sentence string, hidden bool) {
	key, hash := hashOf(item), hashOf(item, Words(sentence))
	r.setHidden(key, slices.DeleteFunc(r.Hidden[key].with(hash), func(h string) bool { return h == hash && !hidden }))
}

func (r *Removals) setHidden(key string, sentences hashSet) {
	if r.Hidden == nil {
		r.Hidden = map[string]hashSet{}
	}
	r.Hidden[key] = sentences
	if len(sentences) == 0 {
		delete(r.Hidden, key)
	}
}

// Hides reports whether a sentence of an item is hidden.
func (r *Removals) Hides(item, sentence string) bool {
	if len(r.Hidden) == 0 {
		return false
	}
	sentences := r.Hidden[hashOf(item)]
	return sentences != nil && sentences.has(hashOf(item, Words(sentence)))
}

// Shown deletes from mentions those whose sentence is hidden, and returns the rest.
func (r *Removals) Shown(reviews []corpus.Review, mentions []corpus.Mention) []corpus.Mention {
	if len(r.Hidden) == 0 {
		return mentions
	}
	return slices.DeleteFunc(mentions, func(m corpus.Mention) bool { return r.Hides(reviews[m.Review].Item, m.Text) })
}

// blank overwrites the hidden sentences of a review, and leaves the others at their offsets.
func (r *Removals) blank(item, text string, mentions []corpus.Mention) string {
	blanked := []byte(text)
	check := func(start, end int) {
		if end <= len(text) && r.Hides(item, text[start:end]) {
			if copy(blanked[start:], strings.Repeat(" ", end-start)); end-start >= len(screen.Removed) {
				copy(blanked[start:], screen.Removed)
			}
		}
	}
	for _, s := range english.Sentences(text) {
		check(s.Span.Start, s.Span.End)
	}
	for _, m := range mentions { // another release may have split the text in other places
		check(m.Offset, m.Offset+len(m.Text))
	}
	return string(blanked)
}

// Removals returns a copy of the model's list.
func (b *Bundle) Removals() *Removals {
	return &Removals{b.removals.Forgotten, maps.Clone(b.removals.Hidden)}
}

// Hides reports whether a sentence of an item is hidden.
func (b *Bundle) Hides(item, sentence string) bool { return b.removals.Hides(item, sentence) }

// ReadRemovals returns the list of the model in dir, which is empty if there is no
// model. It needs no other file to be whole, so that training can replace a damaged model.
func ReadRemovals(dir string) (*Removals, error) {
	var names []string
	if m, err := ReadManifest(dir); err == nil && m.has(removalsPart) {
		names = []string{m.Files[removalsPart].Name}
	} else if err != nil {
		entries, _ := os.ReadDir(dir) // it need not exist
		for _, entry := range entries {
			if isPartFile(entry.Name()) && unversioned(entry.Name()) == removalsPart {
				names = append(names, entry.Name())
			}
		}
	}
	all := new(Removals)
	for _, name := range names {
		var r Removals
		data, err := os.ReadFile(filepath.Join(dir, name))
		if sum := sha256.Sum256(data); err == nil && removalsPart.versioned(hex.EncodeToString(sum[:])) != name {
			err = errChecksum
		}
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s lists what was forgotten and hidden, and cannot be read (%w); restore it, or train into a new folder and forget and hide them again",
				filepath.Join(dir, name), err)
		}
		all.Merge(&r)
	}
	return all, nil
}
