package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/screen"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// sentence is one sentence of one review, which may hold several mentions.
type sentence struct {
	text   string
	review int
	// place orders the sentences of a review, and stored is their range in its stored text.
	place          int
	stored         corpus.Span
	mentions       []*mention
	words          []string
	tokenSet       wording.TokenSet
	flaws          wording.Flaws
	untidy, hedged bool
	// withheld is set if the sentence may not be shown.
	withheld   bool
	similarity similarity
	vector     tfidf.Vector
}

// mention is a corpus.Mention made Readable.
type mention struct {
	corpus.Mention
	sentence *sentence
	keyword  string
	implied  bool
	// aspectIndex is the place of its aspect in the item's aspects, or -1.
	aspectIndex int
	tally       *tally
	// options has first the sentence as it was written, and then its edits.
	options []option
}

// unjudgedConfidence is about how often a mention is right if nothing has judged it.
const unjudgedConfidence = 0.8

func (m *mention) confidence() float64 {
	return cmp.Or(float64(m.Scores.Confidence), unjudgedConfidence)
}

// withheld reports whether the mention may never be shown.
func (m *mention) withheld() bool { return m.sentence.withheld || !m.Scores.Showable() }

// analyse works out what the stages need to know of the sentence's text.
func (s *sentence) analyse(vector tfidf.Vector, screen *screen.Screen, reviews *reviewVectors) {
	tokens := corpus.Tokens(s.text)
	s.words, s.tokenSet, s.vector = wording.Words(tokens), wording.NewTokenSet(tokens), vector
	s.flaws, s.untidy, s.hedged = wording.FindFlaws(s.text, tokens), wording.Untidy(s.text), wording.Hedged(tokens)
	s.similarity = reviews.similarity(s.words, s.review)
	s.withheld = screen.Check(s.text) != ""
}

// tells reports whether the sentence says what a mention does: it judges the same aspect, or has its keyword.
func (s *sentence) tells(m *mention) bool {
	return slices.ContainsFunc(s.mentions, func(own *mention) bool { return own.tally == m.tally }) ||
		m.keyword != "" && slices.ContainsFunc(s.words, func(word string) bool { return strings.TrimSuffix(word, "s") == m.keyword })
}

// keywordOf returns the word that carries a mention's claim, without a plural ending: its
// opinion's first or, if that is generic, the last of those that name its aspect.
func keywordOf(m corpus.Mention) string {
	word, _, _ := strings.Cut(strings.TrimPrefix(m.Opinion, "too_"), "_")
	if wording.GenericOpinion(m.Opinion) {
		aspect := m.AspectSpan.Of(m.Text)
		word = strings.ToLower(aspect[strings.LastIndexByte(aspect, ' ')+1:])
	}
	return strings.TrimSuffix(word, "s")
}

// before orders two sentences of one review.
func (s *sentence) before(other *sentence) int {
	return cmp.Or(s.stored.Start-other.stored.Start, s.place-other.place)
}
