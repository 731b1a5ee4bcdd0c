package corpus

import (
	"iter"
	"slices"
)

// Only returns the reviews of one split with their mentions, renumbered. What
// is learnt from c.Only(Train) cannot have seen held-out data.
func (c *Corpus) Only(s Split) *Corpus {
	part := &Corpus{ByTime: c.ByTime}
	index := make([]int, len(c.Reviews))
	for i, r := range c.Reviews {
		if r.Split == s {
			index[i] = len(part.Reviews)
			part.Reviews = append(part.Reviews, r)
		}
	}
	renumber := func(all []Mention) (kept []Mention) {
		for _, m := range all {
			if c.Reviews[m.Review].Split == s {
				m.Review = index[m.Review]
				kept = append(kept, m)
			}
		}
		return kept
	}
	part.Mentions, part.Unattached = renumber(c.Mentions), renumber(c.Unattached)
	return part
}

// Scored returns the mentions of a split that count in a score, in order: those
// whose user, item, aspect and opinion all occur in train mentions. Their Review
// still indexes c.Reviews. A corpus split ByTime keeps unseen users and items.
func (c *Corpus) Scored(s Split) []Mention {
	var scored []Mention
	counts := c.Scorable(slices.Values(c.Mentions))
	for _, m := range c.Mentions {
		if c.Reviews[m.Review].Split == s && counts(m) {
			scored = append(scored, m)
		}
	}
	return scored
}

// Scorable returns the test that Scored applies to each mention, for a corpus
// whose mentions are too many to be held in c. It reads them once.
func (c *Corpus) Scorable(mentions iter.Seq[Mention]) func(Mention) bool {
	users, items := map[string]bool{}, map[string]bool{}
	aspects, opinions := map[string]bool{}, map[string]bool{}
	for m := range mentions {
		if r := &c.Reviews[m.Review]; r.Split == Train {
			users[r.User], items[r.Item] = true, true
			aspects[m.Aspect], opinions[m.Opinion] = true, true
		}
	}
	return func(m Mention) bool {
		r := &c.Reviews[m.Review]
		return r.Split == Train || (c.ByTime || users[r.User] && items[r.Item]) && aspects[m.Aspect] && opinions[m.Opinion]
	}
}
