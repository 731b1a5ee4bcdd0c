package tagger

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// featureRows is the size of each table of embeddings that features are hashed into.
const featureRows = 1024

// features are discrete facts about a word or a pair, as rows of a table.
type features []int32

// add adds the fact that has this name and these values.
func (f *features) add(name string, values ...int) {
	const oddMultiplier = 0x9E3779B97F4A7C15
	hash := xxhash.Sum64String(name)
	for _, v := range values {
		hash = bits.RotateLeft64((hash+uint64(v)+1)*oddMultiplier, 32)
	}
	*f = append(*f, int32(hash%featureRows))
}

// addIf is add for a fact that may not hold.
func (f *features) addIf(holds bool, name string, values ...int) {
	if holds {
		f.add(name, values...)
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func code(s string) int { return int(xxhash.Sum64String(s)) }

// signed returns a polarity after its negation.
func signed(polarity int8, negated bool) int { return int(polarity) * (1 - 2*bit(negated)) }

// view says which features are shown.
type view struct {
	// hints shows the rules' proposals.
	hints bool
	// random, unless nil, hides some of the lexicon's opinions.
	random *rand.Rand
}

func (v view) hidesOpinion() bool { return v.random != nil && v.random.Float64() < hiddenOpinions }

// wordFeatures returns a word's grammar and its entry in the lexicon, and with hints its part in the rules' proposals.
func (s *sentence) wordFeatures(i int, v view) features {
	f, w := make(features, 0, 16), s.words[i]
	if v.hidesOpinion() {
		w.Class &^= lexicon.Opinions
	}
	f.add("tag", code(w.Tag))
	f.add("category", w.Category)
	f.add("phrase", w.Role, bit(w.InName), bit(w.InName && i > 0 && s.words[i-1].InName))
	f.addIf(w.Unit != w.Span.Start, "continues", bit(w.Role > 0))
	for classes := uint64(w.Class &^ lexicon.FromUser); classes != 0; classes &= classes - 1 {
		f.add("class", bits.TrailingZeros64(classes))
	}
	f.addIf(w.Is(lexicon.Opinions), "polarity", signed(w.Polarity, w.Negated), bit(w.Is(lexicon.Relative)))
	f.addIf(w.Negated, "negated")
	f.addIf(w.Irrealis, "irrealis")
	f.addIf(w.Capital && i > 0, "capital")
	if f.addIf(v.hints, "hints"); v.hints {
		for _, p := range s.proposals {
			for kind, part := range p.pair {
				f.addIf(part.has(i), "proposed", kind, bit(i == part.start), bit(p.first), bit(p.pair[aspect].empty()))
			}
		}
	}
	slices.Sort(f)
	return slices.Compact(f)
}

// pairFeatures returns how an aspect and an opinion stand to each other, and with hints what the rules make of them.
func (s *sentence) pairFeatures(p pair, v view) features {
	f, between := make(features, 0, 24), p.between()
	head, first, order := &s.words[p[aspect].end-1], &s.words[p[opinion].start], bit(p[aspect].start < p[opinion].start)
	distance := max(0, between.end-between.start)
	f.add("distance", order, min(distance, 2+bits.Len(uint(distance))))
	f.add("tags", order, int(head.Tag[0]), int(first.Tag[0]))
	f.add("subject", bit(slices.Contains(first.Subjects, head.Unit)), bit(len(first.Subjects) > 0), bit(head.Unit == first.Unit), bit(first.Role > 0))
	f.add("clause", order, bit(slices.Equal(first.Subjects, head.Subjects)))
	f.addIf(s.followsNegator(p[opinion].start), "negator")
	var joins, names, opinions int
	for i := between.start; i < between.end; i++ {
		w := &s.words[i]
		joins, names, opinions = joins+bit(w.Joins), names+bit(w.Role > 0 && w.Unit == w.Span.Start && w.Unit != head.Unit), opinions+bit(w.Is(lexicon.Opinions))
		f.add("between", order, w.Category)
	}
	f.add("joins", order, min(joins, 3))
	f.add("names", order, min(names, 2), min(opinions, 2))
	shown := !v.hidesOpinion()
	for _, w := range s.wordsOf(p[opinion]) {
		f.addIf(shown && w.Is(lexicon.Opinions), "polarity", signed(w.Polarity, w.Negated), bit(w.Is(lexicon.Relative)))
		f.addIf(shown && w.Is(lexicon.Relative), "table", signed(lexicon.PairPolarity(w.Base, head.Word), w.Negated))
	}
	if f.addIf(v.hints, "hints"); v.hints {
		s.addHints(&f, p, v)
	}
	slices.Sort(f)
	return slices.Compact(f)
}

func (s *sentence) addHints(f *features, p pair, v view) {
	for _, q := range s.proposals {
		c, sameAspect, sameOpinion := q.candidate, q.pair[aspect].overlaps(p[aspect]), q.pair[opinion].overlaps(p[opinion])
		f.addIf(sameAspect || sameOpinion, "shares", bit(sameAspect), bit(sameOpinion), bit(q.first), bit(q.pair[aspect].empty()))
		f.addIf(sameOpinion && !v.hidesOpinion(), "verdict", signed(c.Polarity, c.Negated), bit(c.Relative))
		f.addIf(sameAspect && sameOpinion, "certainty", bit(c.Certainty == parse.Sure), bit(c.Certainty == parse.Doubtful), bit(c.Attributive))
	}
}

// regionCount is the number of parts of a sentence that a pair's input is pooled from.
const regionCount = 5

// regions returns those parts: the aspect, the opinion, the words between them, those before the opinion, and all.
func (s *sentence) regions(p pair) [regionCount]span {
	return [regionCount]span{p[aspect], p[opinion], p.between(), {max(0, p[opinion].start-negationReach), p[opinion].start}, {0, len(s.words)}}
}
