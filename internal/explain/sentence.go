package explain

import (
	"cmp"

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
	withheld bool
	vector   tfidf.Vector
}

// mention is a corpus.Mention made Readable.
type mention struct {
	corpus.Mention
	sentence *sentence
}

// analyse works out what the stages need to know of the sentence's text.
func (s *sentence) analyse(vector tfidf.Vector, screen *screen.Screen) {
	tokens := corpus.Tokens(s.text)
	s.words, s.tokenSet, s.vector = wording.Words(tokens), wording.NewTokenSet(tokens), vector
	s.flaws, s.untidy, s.hedged = wording.FindFlaws(s.text, tokens), wording.Untidy(s.text), wording.Hedged(tokens)
	s.withheld = screen.Check(s.text) != ""
}

// before orders two sentences of one review.
func (s *sentence) before(other *sentence) int {
	return cmp.Or(s.stored.Start-other.stored.Start, s.place-other.place)
}
