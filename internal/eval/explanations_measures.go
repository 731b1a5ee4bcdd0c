package eval

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/explain/match"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// Measures holds something for each measure of a single explanation.
type Measures[T any] struct {
	// Coverage is the share of the demand met by sentences that have the aspect's
	// word, singular or plural. A text meets one unit of demand, however often it is shown.
	Coverage T `json:"coverage"`
	// HierarchyCoverage also takes a sentence that implies the aspect, or whose
	// opinion is of a synonym or a part.
	HierarchyCoverage T `json:"hierarchy_coverage"`
	Rouge1            T `json:"rouge1"`
	Rouge2            T `json:"rouge2"`
	RougeL            T `json:"rougeL"`
	// PolarityAgreement is the share with the same sign, among the aspects that the
	// reference praises or complains of and the explanation has an opinion of. A
	// mere description does not agree. PolarityRecall counts silence against it too.
	PolarityAgreement T `json:"polarity_agreement"`
	PolarityRecall    T `json:"polarity_recall"`
}

func (m *Measures[T]) all() []*T {
	return []*T{&m.Coverage, &m.HierarchyCoverage, &m.Rouge1, &m.Rouge2, &m.RougeL, &m.PolarityAgreement, &m.PolarityRecall}
}

// corpusCounts is one answer's part in the figures that are not means: BLEU, and the sizes.
type corpusCounts struct {
	bleu           metrics.BLEUCounts
	words, reviews int
}

// scorer scores the answers to one case. It sees only their sentences, and so
// treats all methods alike.
type scorer struct {
	*Case
	reference []string
	demanded  []demandedAspect
	// keys holds the hierarchy.Key of each phrase so far, since the answers share most words.
	keys map[string]string
}

// demandedAspect is one demanded aspect.
type demandedAspect struct {
	demand, verdict int
	// key is the hierarchy.Key of its name, which has this many words.
	key   string
	words int
	// names are its own and its synonyms', and parts those below it in the tree.
	names, parts []string
}

func newScorer(c *Case, tree *hierarchy.Tree) *scorer {
	m := &scorer{Case: c, reference: metrics.Words(paragraph(c.Reference)), keys: map[string]string{}}
	for _, aspect := range c.Aspects() {
		words := plainWords(aspect)
		m.demanded = append(m.demanded, demandedAspect{
			demand: c.Demand[aspect], verdict: cmp.Compare(c.verdicts[aspect], 0),
			key: hierarchy.Key(strings.Join(words, " ")), words: len(words),
			names: slices.Concat([]string{aspect}, tree.Forms(aspect), tree.Synonyms(aspect)), parts: tree.Descendants(aspect),
		})
	}
	return m
}

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

// hasName reports whether a sentence's words include an aspect's name, singular or plural.
func (m *scorer) hasName(words []string, t *demandedAspect) bool {
	for i := 0; t.words > 0 && i+t.words <= len(words); i++ {
		phrase := strings.Join(words[i:i+t.words], " ")
		key, known := m.keys[phrase]
		if !known {
			key = hierarchy.Key(phrase)
			m.keys[phrase] = key
		}
		if key == t.key {
			return true
		}
	}
	return false
}

// polarityOf returns a sentence's summed polarity of some aspects, and whether it has an opinion of any.
func polarityOf(s baseline.Sentence, aspects []string) (sum int, made bool) {
	for aspect, polarity := range s.Polarities {
		if slices.Contains(aspects, aspect) {
			sum, made = sum+polarity, true
		}
	}
	return sum, made
}

func (m *scorer) score(sentences []baseline.Sentence) Answer {
	words := metrics.Words(paragraph(sentences))
	a := Answer{Sentences: sentences, corpusCounts: corpusCounts{bleu: metrics.CountBLEU(words, m.reference), words: len(words)}}
	s := &a.Scores
	s.Rouge1, s.Rouge2, s.RougeL = metrics.RougeN(words, m.reference, 1), metrics.RougeN(words, m.reference, 2), metrics.RougeL(words, m.reference)
	s.Coverage, s.HierarchyCoverage = m.coverage(sentences)
	s.PolarityAgreement, s.PolarityRecall = m.agreement(sentences)
	reviews := map[int]bool{}
	for _, sentence := range sentences {
		reviews[sentence.Review] = true
	}
	delete(reviews, 0)
	a.reviews = len(reviews)
	return a
}

// scoreBaseline scores a baseline at a given length, and at the demand's full length.
func (m *scorer) scoreBaseline(explain baseline.Method, length int) Answer {
	full := m.score(explain(m.Request))
	a := full
	if shorter := m.Request; length < shorter.Length {
		shorter.Length = length
		a = m.score(explain(shorter))
	}
	a.FullLength = &full
	return a
}

// coverage returns the share of the demand that the sentences meet, by the aspects' own
// words and through the tree. Each text meets one unit at most, so it is a bipartite matching.
func (m *scorer) coverage(sentences []baseline.Sentence) (byWord, byHierarchy float64) {
	named, related := make([][]match.Candidate, len(m.demanded)), make([][]match.Candidate, len(m.demanded))
	for n, s := range sentences {
		if slices.ContainsFunc(sentences[:n], func(earlier baseline.Sentence) bool { return earlier.Text == s.Text }) {
			continue
		}
		// With its index as its only token, a text conflicts with itself alone.
		words, candidate := plainWords(s.Text), match.Candidate{Tokens: new(wording.NewTokenSet([]string{strconv.Itoa(n)}))}
		for i, t := range m.demanded {
			_, same := polarityOf(s, t.names)
			_, part := polarityOf(s, t.parts)
			isNamed := m.hasName(words, &t)
			if isNamed {
				named[i] = append(named[i], candidate)
			}
			if isNamed || same || part {
				related[i] = append(related[i], candidate)
			}
		}
	}
	return m.matchedShare(named), m.matchedShare(related)
}

// matchedShare returns the largest share of the demand that the candidates of each aspect can meet.
func (m *scorer) matchedShare(candidates [][]match.Candidate) float64 {
	aspects, met := make([]match.Aspect, len(m.demanded)), 0
	for i, t := range m.demanded {
		aspects[i] = match.Aspect{Demand: t.demand, Tiers: candidates[i : i+1]}
	}
	shares, _ := match.Distribute(aspects, time.Now().Add(time.Hour)) // no deadline is wanted
	for _, tiers := range shares {
		met += tiers[0].Demand
	}
	return float64(met) / float64(m.Length)
}

func (m *scorer) agreement(sentences []baseline.Sentence) (agreement, recall float64) {
	var judged, answered, agreed int
	for _, t := range m.demanded {
		if t.verdict == 0 {
			continue
		}
		judged++
		sum, spoken := 0, false
		for _, s := range sentences {
			polarity, made := polarityOf(s, t.names)
			sum, spoken = sum+polarity, spoken || made
		}
		if spoken {
			answered++
		}
		if sum*t.verdict > 0 {
			agreed++
		}
	}
	share := func(of int) float64 {
		if of == 0 {
			return math.NaN()
		}
		return float64(agreed) / float64(of)
	}
	return share(answered), share(judged)
}
