package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/internal/explain/wording"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

const (
	// An item's shortlist has the best few praises and complaints of each aspect, up to
	// maxShortlist in all. Only they are run through the network, edited, or looked at
	// for an automatic demand, which bounds the work on a bestseller.
	shortlistPerPolarity, maxShortlist = 6, 384
	// maxEdits is how many other opinions are tried in one sentence, the best attested first.
	maxEdits = 4
	// minAttestingConfidence is how sure a mention must be for its opinion to go into another sentence.
	minAttestingConfidence = 0.8
	// The network is asked about each sentence at these two sentiments, and a user's
	// prediction mixes the answers.
	complaining, praising = -0.8, 0.8
)

// option is one way to show a mention: as it was written, or with another review's opinion.
type option struct {
	opinion string
	// edit is nil for the sentence as it was written.
	edit *substitute.Edit
	// attestedBy holds the mentions, in other reviews, that give the edit's opinion.
	attestedBy []*mention
	similarity *similarity
	// quality is the part of the option's cost that is the same for every user.
	quality float64
	// likelihood is the network's, when complaining and when praising. It is zero off the shortlist.
	likelihood [2]infer.Likelihood
}

// addOptions gives each of an item's mentions its options, and makes the shortlist.
func (e *Engine) addOptions(it *item, texts *reviewVectors) error {
	for _, s := range it.sentences {
		for _, m := range s.mentions {
			m.options = []option{{opinion: m.Opinion, similarity: &s.similarity, quality: qualityCost(m, nil)}}
		}
	}
	it.shortlist = make([][]*mention, len(it.aspects))
	var listed []*mention
	attested := map[*tally]map[int8][]attestation{}
	for i, aspect := range it.aspects {
		if len(listed) >= maxShortlist {
			break
		}
		it.shortlist[i] = bestOfEachPolarity(it.discussed[aspect])
		for _, m := range it.shortlist[i] {
			if substitute.Replaceable(&m.Mention) {
				if attested[m.tally] == nil {
					attested[m.tally] = e.attestations(m.tally)
				}
				m.options = append(m.options, e.edits(m, attested[m.tally][m.Polarity], texts)...)
			}
		}
		listed = append(listed, it.shortlist[i]...)
	}
	return e.askNetwork(listed)
}

func bestOfEachPolarity(mentions []*mention) (best []*mention) {
	mentions = slices.DeleteFunc(slices.Clone(mentions), (*mention).withheld)
	slices.SortStableFunc(mentions, func(a, b *mention) int {
		return cmp.Or(cmp.Compare(min(a.sentence.flaws, 1), min(b.sentence.flaws, 1)), cmp.Compare(a.options[0].quality, b.options[0].quality))
	})
	var taken [3]int
	for _, m := range mentions {
		if taken[1+m.Polarity]++; taken[1+m.Polarity] <= shortlistPerPolarity {
			best = append(best, m)
		}
	}
	return best
}

// attestation is a specific opinion of an aspect, with the mentions that give it, one for each review.
type attestation struct {
	opinion  string
	mentions []*mention
}

// attestations returns, by polarity, the specific adjectives that an item's reviews surely
// use of one aspect, the most used first. Any specific opinion of the other polarity might
// be a word's opposite, so a word is left out if more reviews give one than use the word.
func (e *Engine) attestations(t *tally) map[int8][]attestation {
	byPolarity, opposing := map[int8][]attestation{}, map[int8]map[int]bool{-1: {}, 1: {}}
	for _, m := range t.mentions {
		if m.Polarity == 0 || wording.GenericOpinion(m.Opinion) {
			continue
		}
		opposing[-m.Polarity][m.Review] = true
		if m.implied || m.withheld() || m.confidence() < minAttestingConfidence || !substitute.Attests(&m.Mention, lexicon.English()) {
			continue
		}
		all := byPolarity[m.Polarity]
		if at := slices.IndexFunc(all, func(a attestation) bool { return a.opinion == m.Opinion }); at < 0 {
			byPolarity[m.Polarity] = append(all, attestation{m.Opinion, []*mention{m}})
		} else if given := all[at].mentions; given[len(given)-1].Review != m.Review {
			all[at].mentions = append(all[at].mentions, m)
		}
	}
	for polarity, all := range byPolarity {
		all = slices.DeleteFunc(all, func(a attestation) bool { return len(a.mentions) < len(opposing[polarity]) })
		slices.SortStableFunc(all, func(a, b attestation) int { return len(b.mentions) - len(a.mentions) })
		byPolarity[polarity] = all
	}
	return byPolarity
}

// edits returns the options that put an attested opinion in the place of a mention's generic one.
func (e *Engine) edits(m *mention, attested []attestation, texts *reviewVectors) (options []option) {
	key := hierarchy.Key(m.Aspect) // a synonym may take other adjectives: "a low price", but not "a low value"
	for _, a := range attested {
		by := slices.DeleteFunc(slices.Clone(a.mentions), func(other *mention) bool { return other.Review == m.Review || hierarchy.Key(other.Aspect) != key })
		edit, fits := substitute.Specific(&m.Mention, a.opinion)
		// One buyer's "cracked" need not be what another found terrible.
		if len(by) == 0 || m.Polarity < 0 && len(by) < 2 || !fits || e.screen.Check(edit.Text) != "" {
			continue
		}
		slices.SortStableFunc(by, func(a, b *mention) int { return cmp.Compare(b.confidence(), a.confidence()) })
		o := option{opinion: a.opinion, edit: &edit, attestedBy: by}
		o.similarity = new(texts.similarity(wording.Words(corpus.Tokens(edit.Text)), m.Review))
		o.quality = qualityCost(m, by)
		if options = append(options, o); len(options) == maxEdits {
			break
		}
	}
	return options
}

// askNetwork sets the likelihood of each option of some mentions.
func (e *Engine) askNetwork(mentions []*mention) error {
	var queries []infer.Query
	var opinions []string
	var destinations []*infer.Likelihood
	for _, m := range mentions {
		for i := range m.options {
			o, text, slot := &m.options[i], m.Text, m.OpinionSpan
			if o.edit != nil { // its "a" or "an" may differ
				text, slot = o.edit.Text, o.edit.Span
			}
			for k, sentiment := range []float32{complaining, praising} {
				queries = append(queries, infer.Query{Text: text, Slot: slot, Aspect: m.Aspect, Z: e.ranker.Tables().Z(sentiment), Sentiment: sentiment})
				opinions, destinations = append(opinions, o.opinion), append(destinations, &o.likelihood[k])
			}
		}
	}
	likelihoods, err := e.ranker.Likelihoods(context.Background(), queries, opinions)
	for i, likelihood := range likelihoods {
		*destinations[i] = likelihood
	}
	return err
}
