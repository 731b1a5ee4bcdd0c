package infer

import (
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/prior"
)

// History is a user's or an item's past use of opinions. A nil History is empty.
type History = prior.History

// History counts one user's or one item's mentions, for any number of queries to
// this Ranker. It is safe for concurrent use.
func (r *Ranker) History(mentions []corpus.Mention) *History {
	if r.tables.Priors == nil {
		return nil
	}
	mentions = metrics.EvenlySpaced(mentions, prior.MaxHistory)
	sentences := make([]Sentence, len(mentions))
	for i, m := range mentions {
		sentences[i] = r.tables.Mention(m, 0, 0)
	}
	return r.tables.Priors.History(sentences)
}

// Histories returns functions that give the History of any user and any item of c.
// Each is counted when it is first asked for. The functions are for one goroutine.
func (r *Ranker) Histories(c *corpus.Corpus) (user, item func(id string) *History) {
	sentence := func(i int) Sentence { return r.tables.Mention(c.Mentions[i], 0, 0) }
	return r.tables.Priors.Histories(len(c.Mentions), func(i int) string { return c.Reviews[c.Mentions[i].Review].User }, sentence),
		r.tables.Priors.Histories(len(c.Mentions), func(i int) string { return c.Reviews[c.Mentions[i].Review].Item }, sentence)
}
