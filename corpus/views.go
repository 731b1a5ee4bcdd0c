package corpus

// Only returns the reviews of one split with their mentions, renumbered. What
// is learnt from c.Only(Train) cannot have seen held-out data.
func (c *Corpus) Only(s Split) *Corpus {
	return c.subset(func(review int) bool { return c.Reviews[review].Split == s })
}

// subset returns the reviews that keep accepts, with their mentions, renumbered.
func (c *Corpus) subset(keep func(review int) bool) *Corpus {
	part := &Corpus{ByTime: c.ByTime}
	index := make([]int, len(c.Reviews))
	for i, r := range c.Reviews {
		if keep(i) {
			index[i] = len(part.Reviews)
			part.Reviews = append(part.Reviews, r)
		}
	}
	renumber := func(all []Mention) (kept []Mention) {
		for _, m := range all {
			if keep(m.Review) {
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
