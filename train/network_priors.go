package train

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/prior"
)

// maxCaseScores bounds the network's scores that are held to weight the priors.
const maxCaseScores = 16 << 20

// fitPriors counts the priors on the train sentences, and weights them on the
// validation ones. It returns where those then rank their opinions.
func (l *loop) fitPriors(ctx context.Context) (model *prior.Model, ranks []int, err error) {
	sentences := make([]encode.Sentence, len(l.data.train))
	for i := range sentences {
		sentences[i] = l.data.train[i].Sentence
	}
	if model, err = prior.Count(l.data.vocabulary, sentences); err != nil {
		return nil, nil, err
	}
	held := prior.Spread(l.data.validation, maxCaseScores/len(model.Given))
	users := l.data.histories(model, held, func(r *corpus.Review) string { return r.User })
	items := l.data.histories(model, held, func(r *corpus.Review) string { return r.Item })
	cases := make([]prior.Case, len(held))
	if err := l.score(ctx, held, func(i int, scores []float32) {
		query := prior.Query{Sentence: held[i].Sentence, User: users[held[i].review.User], Item: items[held[i].review.Item]}
		cases[i] = prior.Case{Query: query, Network: slices.Clone(scores)}
	}); err != nil {
		return nil, nil, err
	}
	if err := model.Fit(ctx, cases, l.random(0)); err != nil {
		return nil, nil, err
	}
	for _, c := range cases {
		model.Combine(c.Network, &c.Query)
		ranks = append(ranks, metrics.Rank(c.Network, int(c.Tokens[c.Slot]-1)))
	}
	return model, ranks, nil
}

// histories returns the train history of each owner, a user or an item, of some lessons.
func (d *lessons) histories(model *prior.Model, of []lesson, owner func(*corpus.Review) string) map[string]*prior.History {
	sentences := map[string][]encode.Sentence{}
	for _, l := range of {
		sentences[owner(l.review)] = nil
	}
	delete(sentences, "") // anonymous reviews are in no user's history
	for _, l := range d.train {
		if past, wanted := sentences[owner(l.review)]; wanted {
			sentences[owner(l.review)] = append(past, l.Sentence)
		}
	}
	histories := make(map[string]*prior.History, len(sentences))
	for id, past := range sentences {
		histories[id] = model.History(prior.Spread(past, prior.MaxHistory))
	}
	return histories
}
