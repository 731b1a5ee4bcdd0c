package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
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

// extras is what the figures of a whole method need of one answer.
type extras struct {
	bleu           metrics.BLEUCounts
	words, reviews int
}

// marker scores the answers to one case. It sees only their sentences, and so
// treats all methods alike.
type marker struct {
	*Case
	reference []string
	topics    []topic
	// keys holds the hierarchy.Key of each phrase so far, since the answers share most words.
	keys map[string]string
}

// topic is one demanded aspect.
type topic struct {
	demand, verdict int
	// key is the hierarchy.Key of its name, which has this many words.
	key   string
	words int
	// names are its own and its synonyms', and parts those below it in the tree.
	names, parts []string
}

func newMarker(c *Case, tree *hierarchy.Tree) *marker {
	m := &marker{Case: c, reference: metrics.Words(paragraph(c.Reference)), keys: map[string]string{}}
	for _, aspect := range c.Aspects() {
		words := plainWords(aspect)
		m.topics = append(m.topics, topic{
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

// spells reports whether some of a sentence's words spell a topic.
func (m *marker) spells(words []string, t *topic) bool {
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

// claim returns a sentence's summed polarity of some aspects, and whether it has an opinion of any.
func claim(s baseline.Sentence, aspects []string) (sum int, made bool) {
	for aspect, polarity := range s.Claims {
		if slices.Contains(aspects, aspect) {
			sum, made = sum+polarity, true
		}
	}
	return sum, made
}

func (m *marker) mark(sentences []baseline.Sentence) Answer {
	words := metrics.Words(paragraph(sentences))
	a := Answer{Sentences: sentences, extras: extras{bleu: metrics.CountBLEU(words, m.reference), words: len(words)}}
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

// markBaseline scores a baseline at some length, and at the demand's.
func (m *marker) markBaseline(explain baseline.Method, length int) Answer {
	full := m.mark(explain(m.Request))
	a := full
	if shorter := m.Request; length < shorter.Length {
		shorter.Length = length
		a = m.mark(explain(shorter))
	}
	a.FullLength = &full
	return a
}

func (m *marker) coverage(sentences []baseline.Sentence) (byWord, byHierarchy float64) {
	var named, related [][]int // the topics that each text could meet
	shown := map[string]bool{}
	for _, s := range sentences {
		if shown[s.Text] {
			continue
		}
		shown[s.Text] = true
		words := plainWords(s.Text)
		var narrow, broad []int
		for i, t := range m.topics {
			_, same := claim(s, t.names)
			_, part := claim(s, t.parts)
			if m.spells(words, &t) {
				narrow, broad = append(narrow, i), append(broad, i)
			} else if same || part {
				broad = append(broad, i)
			}
		}
		named, related = append(named, narrow), append(related, broad)
	}
	demand := float64(m.Length)
	return float64(m.met(named)) / demand, float64(m.met(related)) / demand
}

// met returns the most demand that sentences can meet, one unit each, given the
// topics that each could serve: a bipartite matching, by augmenting paths.
func (m *marker) met(serves [][]int) (met int) {
	holders, tried := make([][]int, len(m.topics)), make([]bool, len(m.topics))
	var place func(sentence int) bool
	place = func(sentence int) bool {
		for _, t := range serves[sentence] {
			if tried[t] {
				continue
			}
			if tried[t] = true; len(holders[t]) < m.topics[t].demand {
				holders[t] = append(holders[t], sentence)
				return true
			}
			if at := slices.IndexFunc(holders[t], place); at >= 0 {
				holders[t][at] = sentence
				return true
			}
		}
		return false
	}
	for sentence := range serves {
		if clear(tried); place(sentence) {
			met++
		}
	}
	return met
}

func (m *marker) agreement(sentences []baseline.Sentence) (agreement, recall float64) {
	var judged, answered, agreed int
	for _, t := range m.topics {
		if t.verdict == 0 {
			continue
		}
		judged++
		sum, spoken := 0, false
		for _, s := range sentences {
			polarity, made := claim(s, t.names)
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
