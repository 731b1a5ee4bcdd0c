package corpus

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
	keep := func(all []Mention) (kept []Mention) {
		for _, m := range all {
			if c.Reviews[m.Review].Split == s {
				m.Review = index[m.Review]
				kept = append(kept, m)
			}
		}
		return kept
	}
	part.Mentions, part.Unattached = keep(c.Mentions), keep(c.Unattached)
	return part
}

// Scored returns the mentions of a split that count in a score, in order: those
// whose user, item, aspect and opinion all occur in train mentions. Their Review
// still indexes c.Reviews. A corpus split ByTime keeps unseen users and items.
func (c *Corpus) Scored(s Split) []Mention {
	users, items := map[string]bool{}, map[string]bool{}
	aspects, opinions := map[string]bool{}, map[string]bool{}
	for _, m := range c.Mentions {
		if r := &c.Reviews[m.Review]; r.Split == Train {
			users[r.User], items[r.Item] = true, true
			aspects[m.Aspect], opinions[m.Opinion] = true, true
		}
	}
	var scored []Mention
	for _, m := range c.Mentions {
		r := &c.Reviews[m.Review]
		known := c.ByTime || users[r.User] && items[r.Item]
		if r.Split == s && known && aspects[m.Aspect] && opinions[m.Opinion] {
			scored = append(scored, m)
		}
	}
	return scored
}
