package pairs

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// MaxMentions is about the most mentions that are worth giving to FromMentions.
const MaxMentions = 40_000

// Examples is a source of labelled pairs of sentences.
type Examples struct {
	texts []string
	// size is how many pairs make an epoch.
	size int
	// draw appends one or more random pairs to a batch.
	draw func(batch []pair, random *rand.Rand) []pair
}

// pair is two sentences, as indexes of Examples.texts.
type pair struct {
	sentences [2]int
	// targets has, for each sentence, the probabilities that it does not and that it does
	// represent the other. Both are 0 for a direction that has no label.
	targets [2][2]float32
}

// claim is what a mention says.
type claim struct {
	aspect   string
	polarity int8
}

// FromMentions makes pairs of the sentences of some mentions, in whatever order. A sentence
// represents another to the degree that it makes the other's claims: the same aspects, with
// the same polarities. So one that says more represents one that says less, and not the reverse.
func FromMentions(mentions []corpus.Mention) (*Examples, error) {
	claims := map[string][]claim{}
	for _, m := range mentions {
		if text, c := m.Readable().Text, (claim{m.Aspect, m.Polarity}); !slices.Contains(claims[text], c) {
			claims[text] = append(claims[text], c)
		}
	}
	if len(claims) < 2 {
		return nil, errors.New("a pair model needs at least two train sentences with an opinion")
	}
	texts, makers := slices.Sorted(maps.Keys(claims)), map[claim][]int{}
	for s, text := range texts {
		slices.SortFunc(claims[text], func(a, b claim) int {
			return cmp.Or(cmp.Compare(a.aspect, b.aspect), cmp.Compare(a.polarity, b.polarity))
		})
		for _, c := range claims[text] {
			makers[c] = append(makers[c], s)
		}
	}
	target := func(s, t int) [2]float32 {
		var made float32
		for _, c := range claims[texts[t]] {
			if slices.Contains(claims[texts[s]], c) {
				made++
			}
		}
		share := made / float32(len(claims[texts[t]]))
		return [2]float32{1 - share, share}
	}
	// A sentence is paired with one that makes one of its claims, one that says otherwise of
	// that aspect, and one at random. A random one also stands in where there is no such other.
	draw := func(batch []pair, random *rand.Rand) []pair {
		s := random.IntN(len(texts))
		same := claims[texts[s]][random.IntN(len(claims[texts[s]]))]
		other := claim{same.aspect, -same.polarity}
		if other == same || random.IntN(3) == 0 {
			other.polarity = (same.polarity+2+int8(random.IntN(2)))%3 - 1 // either of the other two
		}
		for _, partners := range [][]int{makers[same], makers[other], nil} {
			t := s
			if len(partners) > 0 {
				t = partners[random.IntN(len(partners))]
			}
			if t == s {
				t = random.IntN(len(texts))
			}
			batch = append(batch, pair{[2]int{s, t}, [2][2]float32{target(s, t), target(t, s)}})
		}
		return batch
	}
	return &Examples{texts, len(texts), draw}, nil
}

// fromModel is FromMentions for a model's train reviews. Of a large model it reads random items.
func fromModel(model *bundle.Bundle, seed uint64) (*Examples, error) {
	store := model.Store(bundle.TrainOnly)
	items, _, err := store.List(bundle.Items)
	if err != nil {
		return nil, err
	}
	var mentions []corpus.Mention
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(items)) {
		record, err := store.Record(bundle.Items, items[i])
		if err != nil {
			return nil, err
		}
		if mentions = append(mentions, record.Mentions...); len(mentions) >= MaxMentions {
			return FromMentions(mentions[:MaxMentions])
		}
	}
	return FromMentions(mentions)
}
