package eval

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/eval/baseline"
	"github.com/seer-toolkit/seer/internal/explain/match"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// sameSimilarity is the difference under which two cosines tie.
const sameSimilarity = 1e-12

// scorer scores the answers to one case. It sees only their sentences, and so
// treats all methods alike.
type scorer struct {
	*Experiment
	*Case
	referenceWords  []string
	referenceVector tfidf.Vector
	discussed       []discussedAspect
	// keys holds the hierarchy.Key of each phrase so far, since the answers share most words.
	keys map[string]string
}

// discussedAspect is one aspect of the reference.
type discussedAspect struct {
	demand, verdict int
	// key is the hierarchy.Key of its name, which has this many words.
	key   string
	words int
	// names are its own and its synonyms', and parts those below it in the tree.
	names, parts []string
}

func (e *Experiment) newScorer(c *Case) *scorer {
	m := &scorer{Experiment: e, Case: c, referenceWords: metrics.Words(c.Reference), keys: map[string]string{}}
	if c.Demand == nil {
		m.referenceVector = e.vectoriser.Vector(c.Reference)
	}
	for _, aspect := range slices.Sorted(maps.Keys(c.Discussed)) {
		words := plainWords(aspect)
		m.discussed = append(m.discussed, discussedAspect{
			demand: c.Discussed[aspect], verdict: cmp.Compare(c.verdicts[aspect], 0),
			key: hierarchy.Key(strings.Join(words, " ")), words: len(words),
			names: e.names(aspect), parts: e.tree.Descendants(aspect),
		})
	}
	return m
}

// names returns an aspect with its other forms and its synonyms.
func (e *Experiment) names(aspect string) []string {
	return slices.Concat([]string{aspect}, e.tree.Forms(aspect), e.tree.Synonyms(aspect))
}

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
}

// hasName reports whether a sentence's words include an aspect's name, singular or plural.
func (m *scorer) hasName(words []string, t *discussedAspect) bool {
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

// score returns an answer with its Scores.
func (m *scorer) score(a Answer) Answer {
	words := metrics.Words(a.Text())
	s := map[Measure]float64{RougeL: metrics.RougeL(words, m.referenceWords), Answered: indicator(len(a.Sentences) > 0)}
	s[Attested], s[AttestedInTrain] = m.attested(a.Sentences, m.claims, corpus.Test), m.attested(a.Sentences, m.trainClaims, corpus.Train)
	if m.Demand == nil {
		s[Similarity], s[FMR] = m.similarity(a.Sentences), m.featureMatchingRatio(a.Sentences)
	} else {
		s[Rouge1], s[Rouge2] = metrics.RougeN(words, m.referenceWords, 1), metrics.RougeN(words, m.referenceWords, 2)
		s[Coverage], s[HierarchyCoverage] = m.coverage(a.Sentences)
		s[PolarityAgreement], s[PolarityRecall] = m.agreement(a.Sentences)
		a.bleu = metrics.CountBLEU(words, m.referenceWords)
	}
	if m.OtherUser != "" {
		lead := s[Similarity] - m.similarity(a.Other)
		s[OwnUserWins] = (indicator(lead > sameSimilarity) + indicator(lead >= -sameSimilarity)) / 2
		s[SameAsOther] = indicator(slices.Equal(originals(a.Sentences), originals(a.Other)))
	}
	if len(a.Sentences) > 0 {
		reviews, edited := map[int]bool{}, 0
		for _, sentence := range a.Sentences {
			if reviews[sentence.Review] = true; sentence.Edit != nil {
				edited++
			}
		}
		delete(reviews, 0)
		s[Sentences], s[Words], s[Reviews], s[Edits] = float64(len(a.Sentences)), float64(len(words)), float64(len(reviews)), float64(edited)
	}
	maps.DeleteFunc(s, func(_ Measure, score float64) bool { return math.IsNaN(score) })
	a.Scores = s
	return a
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// share is NaN where there is no whole.
func share(part, whole int) float64 { return float64(part) / float64(whole) }

// originals returns the sentences as their reviewers wrote them, sorted.
func originals(sentences []baseline.Sentence) []string {
	texts := textsOf(sentences)
	for i, s := range sentences {
		if s.Edit != nil {
			texts[i] = s.Edit.Original
		}
	}
	slices.Sort(texts)
	return texts
}

func (m *scorer) similarity(sentences []baseline.Sentence) float64 {
	return tfidf.Cosine(m.vectoriser.Vector(paragraph(sentences)), m.referenceVector)
}

func (m *scorer) featureMatchingRatio(sentences []baseline.Sentence) float64 {
	named := map[int]bool{}
	for _, s := range sentences {
		words := plainWords(s.Text)
		for i := range m.discussed {
			if m.hasName(words, &m.discussed[i]) {
				named[i] = true
			}
		}
	}
	return share(len(named), len(m.discussed))
}

// attested returns the share of the sentences' distinct claims that are among those made, under any name of the aspect.
// A claim that the rules read is also attested if they read it in a review, of the splits up to the last.
func (m *scorer) attested(sentences []baseline.Sentence, made map[claim]bool, last corpus.Split) float64 {
	seen, attested := map[claim]bool{}, 0
	for _, s := range sentences {
		isMade := func(c claim) bool {
			if made[c] || !s.Unlabelled {
				return made[c]
			}
			split, read := m.ruleClaims()[c]
			return read && split <= last
		}
		for aspect, polarity := range s.Polarities {
			if c := (claim{m.Item, aspect, cmp.Compare(polarity, 0)}); c.sign != 0 && !seen[c] {
				seen[c] = true
				if isMade(c) || slices.ContainsFunc(m.names(aspect), func(name string) bool { return isMade(claim{c.item, name, c.sign}) }) {
					attested++
				}
			}
		}
	}
	return share(attested, len(seen))
}

// coverage returns the share of the demand that the sentences meet, by the aspects' own
// words and through the tree. Each text meets one unit at most, so it is a bipartite matching.
func (m *scorer) coverage(sentences []baseline.Sentence) (byWord, byHierarchy float64) {
	named, related := make([][]match.Candidate, len(m.discussed)), make([][]match.Candidate, len(m.discussed))
	for n, s := range sentences {
		if s.Filled || slices.ContainsFunc(sentences[:n], func(earlier baseline.Sentence) bool { return earlier.Text == s.Text }) {
			continue
		}
		// With its index as its only token, a text conflicts with itself alone.
		words, candidate := plainWords(s.Text), match.Candidate{Tokens: new(wording.NewTokenSet([]string{strconv.Itoa(n)}))}
		for i, t := range m.discussed {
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
	aspects, met := make([]match.Aspect, len(m.discussed)), 0
	for i, t := range m.discussed {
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
	for _, t := range m.discussed {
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
	return share(agreed, answered), share(agreed, judged)
}
