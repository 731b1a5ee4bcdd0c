package explain

import (
	"slices"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/explain/wording"
)

// The tiers of an aspect's candidates, the most direct first. A demand is met from
// a tier only as far as those before it fall short.
const (
	aspectTier = iota
	synonymTier
	impliedTier
	mentionTier
	synonymMentionTier
	childTier
	childMentionTier
	tierCount
)

// pool is the candidates that one tier has for one aspect of an item.
type pool struct {
	candidates []candidate
	// deltas keeps δ between them, by deltaKey, once a request has needed it.
	deltas sync.Map
}

// candidate is a sentence, with the mention by which it came into a pool.
type candidate struct {
	*mention
	via Via
	// aspectSpan is where the sentence names what was demanded.
	aspectSpan corpus.Span
	// overlap is the sentence's wording.Style.BaseOverlap for what was demanded.
	overlap wording.BaseOverlap
}

// polarityOnDemand is what the sentence says of the demanded aspect. A sentence that
// merely has its word, or fills its place, gives none.
func (c *candidate) polarityOnDemand() int8 {
	if c.via == ViaMention || c.via == ViaFill {
		return 0
	}
	return c.Polarity
}

type poolKey struct {
	aspect string
	tier   int
	exact  bool
}

// pool returns the candidates of one tier for an aspect, which is a corpus.Name.
// A sentence is only in the first pool that could have it.
func (e *Engine) pool(it *item, key poolKey) *pool {
	if kept, ok := it.pools.Load(key); ok {
		return kept.(*pool)
	}
	var found []candidate
	tree := e.tree
	add := func(via Via, mentions map[string][]*mention, aspects []string) {
		for _, aspect := range aspects {
			for _, m := range mentions[aspect] {
				// "The acoustic sound has a harsh tone" belongs to the tier of its verdict.
				judges := func(other *mention) bool { return other.tally == m.tally && other.Polarity != 0 }
				if key.exact || m.Polarity != 0 || !slices.ContainsFunc(m.sentence.mentions, judges) {
					found = append(found, candidate{mention: m, via: via, aspectSpan: m.AspectSpan})
				}
			}
		}
	}
	switch {
	case key.exact && key.tier == aspectTier:
		add(ViaAspect, it.stated, []string{key.aspect})
	case key.exact: // the other tiers are empty
	case key.tier == aspectTier:
		add(ViaAspect, it.stated, it.spellings[hierarchy.Key(key.aspect)])
	case key.tier == synonymTier:
		add(ViaSynonym, it.stated, tree.Synonyms(key.aspect))
	case key.tier == impliedTier:
		add(ViaImplied, it.implied, append(tree.Forms(key.aspect), tree.Synonyms(key.aspect)...))
	case key.tier == mentionTier:
		found = it.mentioning(key.aspect)
	case key.tier == synonymMentionTier:
		found = it.mentioning(tree.Synonyms(key.aspect)...)
	case key.tier == childTier:
		below := tree.Descendants(key.aspect)
		add(ViaChild, it.stated, below)
		add(ViaChild, it.implied, below)
	case key.tier == childMentionTier:
		found = it.mentioning(tree.Children(key.aspect)...)
	}
	p := &pool{candidates: e.onePerSentence(it, key, found)}
	if len(p.candidates) > 0 {
		spelt := e.spelling(key.aspect)
		for i, c := range p.candidates {
			p.candidates[i].overlap = e.style.BaseOverlap(c.sentence.words, spelt)
		}
	}
	// A request may name anything, so only the pools of names that the model knows are cached.
	if _, discussed := it.discussed[key.aspect]; discussed || len(p.candidates) > 0 && slices.Contains(tree.Forms(key.aspect), key.aspect) {
		it.pools.Store(key, p)
	}
	return p
}

// onePerSentence keeps one candidate for each sentence that no earlier tier has: its
// first with an opinion that evaluates, or else its first.
func (e *Engine) onePerSentence(it *item, key poolKey, found []candidate) (kept []candidate) {
	if len(found) == 0 {
		return nil
	}
	const taken = -1
	places := make(map[*sentence]int, len(found))
	for tier := range key.tier {
		for _, c := range e.pool(it, poolKey{key.aspect, tier, key.exact}).candidates {
			places[c.sentence] = taken
		}
	}
	for _, c := range found {
		if at, seen := places[c.sentence]; !seen {
			places[c.sentence], kept = len(kept), append(kept, c)
		} else if at != taken && kept[at].polarityOnDemand() == 0 && c.polarityOnDemand() != 0 {
			kept[at] = c
		}
	}
	return kept
}

// mentioning returns the sentences that have the words of some aspect, singular or plural.
func (it *item) mentioning(aspects ...string) (found []candidate) {
	for _, aspect := range aspects {
		found = it.appendMentioning(found, aspect)
	}
	return found
}

func (it *item) appendMentioning(found []candidate, aspect string) []candidate {
	parts, key := strings.Split(aspect, "_"), hierarchy.Key(aspect)
	for _, s := range it.withWord()[hierarchy.Key(parts[len(parts)-1])] {
		for i := 0; i+len(parts) <= len(s.words); i++ {
			if phrase := strings.Join(s.words[i:i+len(parts)], " "); hierarchy.Key(phrase) == key {
				span := corpus.FindWords(s.text, phrase)
				found = append(found, candidate{mention: s.mentionNearest(span), via: ViaMention, aspectSpan: span})
				break
			}
		}
	}
	return found
}

// mentionNearest returns the sentence's mention whose opinion is closest to a place.
func (s *sentence) mentionNearest(span corpus.Span) *mention {
	return slices.MinFunc(s.mentions, func(a, b *mention) int { return gap(a.OpinionSpan, span) - gap(b.OpinionSpan, span) })
}

// gap returns the number of bytes between two places.
func gap(a, b corpus.Span) int { return max(a.Start-b.End, b.Start-a.End) }

// without returns the pool less the sentences of one review, or itself if it has none.
func (p *pool) without(review int) *pool {
	from := func(c candidate) bool { return c.Review == review }
	if !slices.ContainsFunc(p.candidates, from) {
		return p
	}
	return &pool{candidates: slices.DeleteFunc(slices.Clone(p.candidates), from)}
}
