package infer

import (
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/encode"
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
	sentences := make([]encode.Sentence, len(mentions))
	for i, m := range mentions {
		sentences[i] = r.tables.Mention(m, 0, 0)
	}
	return r.tables.Priors.History(sentences)
}

// Histories gives the History of any user or item of a corpus, and counts each when
// it is first asked for. It is for one goroutine.
type Histories struct {
	ranker       *Ranker
	mentions     []corpus.Mention
	users, items map[string]*lazyHistory
}

type lazyHistory struct {
	mentionIndexes []int32 // nil once history is built
	history        *History
}

// Histories indexes the mentions of c.
func (r *Ranker) Histories(c *corpus.Corpus) *Histories {
	h := &Histories{r, c.Mentions, map[string]*lazyHistory{}, map[string]*lazyHistory{}}
	add := func(owners map[string]*lazyHistory, id string, mention int) {
		if owners[id] == nil {
			owners[id] = new(lazyHistory)
		}
		owners[id].mentionIndexes = append(owners[id].mentionIndexes, int32(mention))
	}
	for i, m := range c.Mentions {
		add(h.users, c.Reviews[m.Review].User, i)
		add(h.items, c.Reviews[m.Review].Item, i)
	}
	delete(h.users, "") // anonymous reviews are in no user's history
	return h
}

// User returns a user's History, which is nil for an unknown user.
func (h *Histories) User(id string) *History { return h.of(h.users[id]) }

// Item is User for an item.
func (h *Histories) Item(id string) *History { return h.of(h.items[id]) }

func (h *Histories) of(p *lazyHistory) *History {
	if p == nil {
		return nil
	}
	if p.mentionIndexes != nil {
		mentions := make([]corpus.Mention, len(p.mentionIndexes))
		for k, i := range p.mentionIndexes {
			mentions[k] = h.mentions[i]
		}
		*p = lazyHistory{history: h.ranker.History(mentions)}
	}
	return p.history
}
