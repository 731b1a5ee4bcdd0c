// Package generate holds the three text generators that Le & Lauw (2020, section 6.3)
// compare SEER with. They share one decoder, and differ in what it attends to.
// docs/generators.md says how they depart from their papers, and how they were tuned.
package generate

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/progress"
)

// Kind names a generator.
type Kind string

// The generators, with what each is conditioned on.
const (
	Att2Seq       Kind = "att2seq"       // the user, the item and the rating (Dong et al. 2017)
	ExpansionNet  Kind = "expansionnet"  // the user, the item and an aspect's words (Ni & McAuley 2018)
	APRef2Seq     Kind = "ap-ref2seq"    // sentences by the user and on the item, and an aspect (Ni, Li & McAuley 2019)
	Unconditioned Kind = "unconditioned" // nothing: the others must have a lower perplexity
)

// Settings are a generator's hyperparameters.
type Settings struct {
	Kind Kind
	// Embedding is the width of words, attributes and encoded texts, and Hidden that of the decoder.
	Embedding, Hidden int
	// References is how many of the user's sentences APRef2Seq reads, and how many of the item's.
	References    int
	Epochs, Batch int
	// Rate is the first learning rate, which falls to zero in a straight line.
	Rate, WeightDecay, Dropout float64
	// IDDropout is how often training takes an attribute for unknown, so that new users and items have a trained embedding.
	IDDropout float64
	Decoding
}

// Tuned returns the settings that did best on the validation reviews of the music profile.
func Tuned(kind Kind) Settings {
	s := Settings{
		Kind: kind, Embedding: 64, Hidden: 64, References: 2, Epochs: 4, Batch: 32,
		Rate: 0.02, WeightDecay: 0.05, Dropout: 0.1, IDDropout: 0.3,
		Decoding: Decoding{Beam: 5, MinTokens: 8, NoRepeat: 3},
	}
	if kind == APRef2Seq {
		s.Beam = 3
	}
	return s
}

// Summary says how a generator was trained.
type Summary struct {
	// Sentences counts the train examples, one for each mention, and LeftOut those past the limit.
	Sentences int `json:"sentences"`
	LeftOut   int `json:"left_out_sentences"`
	// Words is the size of the vocabulary.
	Words int `json:"words"`
	// Epoch is the one whose weights were kept.
	Epoch int `json:"epoch"`
	// Perplexity is for each token of the validation sentences, or 0 if there are none.
	Perplexity float64 `json:"perplexity,omitempty"`
}

// Generator is a trained generator, which must be closed. It is safe for concurrent use.
type Generator struct {
	Summary  Summary
	settings Settings
	data     *dataset

	busy    sync.Mutex
	network *network
}

// Train fits a generator to the sentences of c's train mentions, and keeps the epoch that
// is best on validation. It uses one thread. The log may be nil.
func Train(ctx context.Context, c *corpus.Corpus, s Settings, seed uint64, log *progress.Log) (*Generator, error) {
	data := newDataset(c, s)
	if len(data.train) == 0 {
		return nil, errors.New(string(s.Kind) + " has nothing to learn from: no train review gives an opinion")
	}
	random := rand.New(rand.NewPCG(seed, 0))
	n, err := newNetwork(s, data, random)
	if err != nil {
		return nil, err
	}
	g := &Generator{settings: s, data: data, network: n}
	g.Summary = Summary{Sentences: len(data.train), LeftOut: data.leftOut, Words: len(data.vocabulary.tokens)}
	if err := g.fit(ctx, random, log.Step("training "+string(s.Kind), "sentences")); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// Close frees the network.
func (g *Generator) Close() error { return g.network.graph.Close() }

// Request asks for one sentence on each of Aspects, which Att2Seq only counts.
type Request struct {
	User, Item string
	Aspects    []string
}

// Plan chooses n aspects where no demand is stated: those that the item's train reviews and the
// user's mention most, of the item's. If it has too few they are repeated, and if none they are empty.
func (g *Generator) Plan(user, item string, n int) []string {
	ranked, plan := g.data.history.aspects(user, item), make([]string, n)
	for i := 0; i < n && len(ranked) > 0; i++ {
		plan[i] = ranked[i%len(ranked)]
	}
	return plan
}

// Write returns the sentences for each request. It writes all the first sentences, then
// all the second, and so on, so that none repeats an earlier one.
func (g *Generator) Write(ctx context.Context, requests []Request) ([][]string, error) {
	g.busy.Lock()
	defer g.busy.Unlock()
	texts, written := make([][]string, len(requests)), make([][]int32, len(requests))
	for place := 0; ; place++ {
		var searches []*search
		for i, r := range requests {
			if place < len(r.Aspects) {
				searches = append(searches, &search{request: i, prompt: g.data.prompt(r.User, r.Item, r.Aspects[place], noReview), earlier: written[i]})
			}
		}
		if len(searches) == 0 {
			return texts, nil
		}
		if err := g.decode(ctx, searches); err != nil {
			return nil, err
		}
		for _, s := range searches {
			written[s.request] = append(written[s.request], s.best.tokens...)
			texts[s.request] = append(texts[s.request], g.data.vocabulary.text(s.best.tokens))
		}
	}
}
