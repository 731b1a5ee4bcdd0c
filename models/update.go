package models

import (
	"cmp"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
)

// Update takes the reviews of removed out of f and folds those of added in, without
// retraining. Counts follow exactly, and trained weights stay as they are. Its time
// depends on those reviews and the number of aspects alone.
//
// Users and Items need hold only the reviews' own. Update gives f a new Model, and new
// Params to those users and items. It deletes any who are left with no review.
func (f *Fitted) Update(added, removed *corpus.Corpus) error {
	var names []string
	for _, mention := range added.Mentions {
		names = append(names, mention.Aspect)
	}
	copied, err := AddAspects(f.Model, names...)
	if err != nil {
		return err
	}
	m := copied.(model)
	c := m.base()
	in, out := c.indexCorpus(added), c.indexCorpus(removed)
	c.all.count(countReviews(in), 1)
	c.all.count(countReviews(out), -1)
	c.computePriors()

	owners := [...]map[string]*Params{userSide: f.Users, itemSide: f.Items}
	revise := func(side int, from *corpus.Corpus, reviews []*review, sign int32) {
		for id, own := range groupByOwner(from, side) {
			others, mine := make([]*Params, len(own)), make([]*review, len(own))
			for k, i := range own {
				others[k], mine[k] = owners[1-side][ownerID(&from.Reviews[i], 1-side)], reviews[i]
			}
			var p Params
			if old := owners[side][id]; old != nil {
				p = *old
			}
			p.count(countReviews(mine), sign)
			p.tallies = slices.DeleteFunc(p.tallies, func(t tally) bool { return t.mentioned == 0 })
			m.revise(side, &p, mine, others, sign)
			owners[side][id] = &p
		}
	}
	// As in training, a user's sums use the items' biases. Removal goes in the reverse order.
	revise(userSide, removed, out, -1)
	revise(itemSide, removed, out, -1)
	revise(itemSide, added, in, 1)
	revise(userSide, added, in, 1)
	for side, known := range owners {
		for id := range groupByOwner(removed, side) {
			if known[id].reviews <= 0 {
				delete(known, id)
			}
		}
	}
	f.Model, f.Notices = m, nil
	if c.scale.outliers(added.Reviews) > 0 {
		f.Notices = c.scale.notices(added.Reviews)
	}
	return nil
}

func ownerID(r *corpus.Review, side int) string {
	return [...]string{userSide: r.User, itemSide: r.Item}[side]
}

// groupByOwner lists the reviews of each user or item, oldest first.
func groupByOwner(c *corpus.Corpus, side int) map[string][]int {
	groups := map[string][]int{}
	for i := range c.Reviews {
		if id := ownerID(&c.Reviews[i], side); id != "" {
			groups[id] = append(groups[id], i)
		}
	}
	for _, own := range groups {
		slices.SortStableFunc(own, func(a, b int) int { return cmp.Compare(c.Reviews[a].Time, c.Reviews[b].Time) })
	}
	return groups
}

// indexCorpus returns the reviews of a corpus in the model's indexes.
func (c *category) indexCorpus(from *corpus.Corpus) []*review {
	reviews := make([]*review, len(from.Reviews))
	for i, r := range from.Reviews {
		reviews[i] = &review{rating: c.scale.toStars(r.Rating, r.Rated)}
	}
	for _, m := range from.Mentions {
		reviews[m.Review].addMention(c.Aspect(m.Aspect), m.Polarity)
	}
	return reviews
}

// count adds another's counts to p, or subtracts them if sign is -1. p gets tallies of its own.
func (p *Params) count(other *Params, sign int32) {
	p.reviews += sign * other.reviews
	p.mentions += sign * other.mentions
	all := slices.Clone(p.tallies)
	for _, t := range other.tallies {
		all = append(all, tally{t.aspect, sign * t.mentioned, sign * t.positive, sign * t.negative})
	}
	p.tallies = merge(all, func(t tally) int32 { return int32(t.aspect) }, tally.plus)
}

// foldIn implements Model.FoldIn.
func foldIn(m model, reviews []Review) *Params {
	if len(reviews) == 0 {
		return nil
	}
	own, user := m.base().index(reviews)
	items := make([]*Params, len(reviews))
	for k, r := range reviews {
		items[k] = r.Item
	}
	m.revise(userSide, user, own, items, 1)
	return user
}
