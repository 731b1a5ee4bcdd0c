package treebuild

import (
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/taxonomy"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// Bounds on the text that a tree is learnt from.
const (
	maxSentences = 80_000 // a larger corpus gives every n-th review
	maxTokens    = 80     // of a sentence
	maxPassage   = 16     // sentences; a longer review counts as several
)

// word is an entry of a sample's vocabulary.
type word struct {
	text string
	// letters is the word as it stands at the start of a key, and singular as it stands
	// at the end. Both are empty for punctuation.
	letters, singular string
	// stem is an id that a word shares with its plural.
	stem int32
}

// textSample is the text that a tree is learnt from.
type textSample struct {
	vocabulary []word
	// stems gives the stem of each singular.
	stems map[string]int32
	// passages are reviews: their sentences, as indexes into vocabulary.
	passages [][][]int32
}

// sampleText gathers the sentences of c's opinions by review, each once.
func sampleText(c *corpus.Corpus) *textSample {
	stride := (len(c.Mentions)+len(c.Unattached))/maxSentences + 1
	type sentenceID struct {
		review int
		text   string
	}
	seen, open := map[sentenceID]bool{}, map[int]int{}
	s, ids := &textSample{stems: map[string]int32{}}, map[string]int32{}
	for _, mentions := range [][]corpus.Mention{c.Mentions, c.Unattached} {
		for i := range mentions {
			at := sentenceID{mentions[i].Review, mentions[i].Text}
			if at.review%stride != 0 || seen[at] || len(seen) >= 2*maxSentences {
				continue
			}
			seen[at] = true
			p, ok := open[at.review]
			if !ok || len(s.passages[p]) == maxPassage {
				p, s.passages = len(s.passages), append(s.passages, nil)
				open[at.review] = p
			}
			s.passages[p] = append(s.passages[p], s.encode(at.text, ids))
		}
	}
	return s
}

// encode turns a sentence into indexes, and adds its new words to the vocabulary.
func (s *textSample) encode(text string, ids map[string]int32) (sentence []int32) {
	tokens := corpus.Tokens(strings.ReplaceAll(corpus.Spoken(text), "-", " ")) // a name may have a hyphen or a space
	for _, token := range tokens[:min(len(tokens), maxTokens)] {
		id, ok := ids[token]
		if !ok {
			w := word{text: token, letters: strings.Join(taxonomy.Words(token), "")}
			if token[0] == '\'' {
				w.letters = "" // "'s" is no part of a name
			}
			w.singular = english.Singular(w.letters)
			shared := w.singular
			if shared == "" {
				shared = token
			}
			if w.stem, ok = s.stems[shared]; !ok {
				w.stem = int32(len(s.stems))
				s.stems[shared] = w.stem
			}
			id, s.vocabulary = int32(len(s.vocabulary)), append(s.vocabulary, w)
			ids[token] = id
		}
		sentence = append(sentence, id)
	}
	return sentence
}

// match is a name of a concept at the tokens [start, end) of a sentence.
type match struct {
	concept, start, end int
	// nested is set where the name is part of a longer one.
	nested bool
}

// matcher finds the names of concepts in sentences.
type matcher struct {
	vocabulary []word
	byKey      map[string]int
	// starts has the proper prefixes of each name of several words, without spaces.
	starts map[string]bool
}

func newMatcher(s *textSample, set *conceptSet) *matcher {
	m := &matcher{s.vocabulary, set.byKey, map[string]bool{}}
	for _, c := range set.concepts {
		for _, name := range c.names() {
			parts := taxonomy.Words(name)
			for n := 1; n < min(len(parts), taxonomy.MaxNameWords); n++ {
				m.starts[strings.Join(parts[:n], "")] = true
			}
		}
	}
	return m
}

// find appends the matches in a sentence to found, in the order of their starts.
func (m *matcher) find(found []match, sentence []int32) []match {
	covered := 0
	for start := range sentence {
		before, first := "", len(found)
		for end := start + 1; end <= len(sentence); end++ {
			w := &m.vocabulary[sentence[end-1]]
			if w.letters == "" {
				break
			}
			if id, ok := m.byKey[before+w.singular]; ok {
				found = append(found, match{id, start, end, true})
			}
			if before += w.letters; !m.starts[before] {
				break
			}
		}
		if longest := len(found) - 1; longest >= first && found[longest].end > covered {
			found[longest].nested, covered = false, found[longest].end
		}
	}
	return found
}
