package models

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/parallel"
)

// review is a review whose user, item and aspects are indexes.
type review struct {
	// user and item are −1 in a held-out review where they are unknown.
	user, item int32
	// rating is from 1 to 5, or 0 if there is none.
	rating  float64
	time    int64
	stances []stance // sorted by aspect
}

// stance is all that one review says of one aspect.
type stance struct {
	aspect Aspect
	// polarity sums the mentions' polarities. At 0 the review gives no verdict.
	mentions, polarity int32
}

func (s stance) tally() tally {
	t := tally{aspect: s.aspect, mentioned: 1}
	if s.polarity > 0 {
		t.positive = 1
	} else if s.polarity < 0 {
		t.negative = 1
	}
	return t
}

// addMention adds a mention, unless its aspect is Unknown.
func (r *review) addMention(a Aspect, polarity int8) {
	if a == Unknown {
		return
	}
	at, found := r.find(a)
	if !found {
		r.stances = slices.Insert(r.stances, at, stance{aspect: a})
	}
	r.stances[at].mentions++
	r.stances[at].polarity += int32(polarity)
}

func (r *review) aspects() []Aspect {
	aspects := make([]Aspect, len(r.stances))
	for k, s := range r.stances {
		aspects[k] = s.aspect
	}
	return aspects
}

// isLabelled reports whether r has a rating or a verdict.
func (r *review) isLabelled() bool {
	return r.rating > 0 || slices.ContainsFunc(r.stances, func(s stance) bool { return s.polarity != 0 })
}

func (r *review) find(a Aspect) (at int, found bool) {
	return slices.BinarySearchFunc(r.stances, a, func(s stance, a Aspect) int { return cmp.Compare(s.aspect, a) })
}

// numbering gives names the indexes 0, 1, 2 … in the order that they come.
type numbering map[string]int32

func (n numbering) add(name string) int32 {
	i, ok := n[name]
	if !ok {
		i = int32(len(n))
		n[name] = i
	}
	return i
}

// find returns −1 for a name that has no index.
func (n numbering) find(name string) int32 {
	if i, ok := n[name]; ok {
		return i
	}
	return -1
}

// names returns the names by index.
func (n numbering) names() []string {
	names := make([]string, len(n))
	for name, i := range n {
		names[i] = name
	}
	return names
}

// dataset is the reviews that a model learns from.
type dataset struct {
	// source has those reviews and no others.
	source                    source
	userIDs, itemIDs, aspects numbering
	names                     []string // of the aspects, sorted
	scale                     scale
	reviews                   []review // as in source
	// byUser and byItem list each one's reviews, a user's oldest first.
	byUser, byItem [][]*review
	// users and items have their reviews counted, and fitting fills in the rest.
	users, items []*Params
}

// newDataset indexes all the reviews of c. It also knows the users, items and
// aspects of imported, unless that is nil.
func newDataset(c source, imported *importedModel) *dataset {
	d := &dataset{source: c, userIDs: numbering{}, itemIDs: numbering{}, aspects: numbering{}, scale: findScale(c.reviews)}
	for _, r := range c.reviews {
		if r.User != "" {
			d.userIDs.add(r.User)
		}
		d.itemIDs.add(r.Item)
	}
	for m := range c.mentions {
		d.aspects.add(m.Aspect)
	}
	if imported != nil {
		imported.addNames(d)
	}
	d.names = slices.Sorted(maps.Keys(d.aspects))
	for a, name := range d.names {
		d.aspects[name] = int32(a)
	}
	d.reviews = d.index(c)
	users := int32(len(d.userIDs))
	for k := range d.reviews {
		if r := &d.reviews[k]; r.user < 0 { // an anonymous review is the only one of a user who has no id
			r.user, users = users, users+1
		}
	}
	d.byUser = d.group(int(users), func(r *review) int32 { return r.user })
	d.byItem = d.group(len(d.itemIDs), func(r *review) int32 { return r.item })
	itemNames := d.itemIDs.names()
	for _, own := range d.byUser {
		slices.SortFunc(own, func(a, b *review) int {
			return cmp.Or(cmp.Compare(a.time, b.time), strings.Compare(itemNames[a.item], itemNames[b.item]))
		})
	}
	d.users, d.items = countEach(d.byUser), countEach(d.byItem)
	return d
}

// group lists the reviews of each of so many owners, in order and with no spare room.
func (d *dataset) group(owners int, owner func(*review) int32) [][]*review {
	sizes, groups, room := make([]int32, owners), make([][]*review, owners), make([]*review, len(d.reviews))
	for k := range d.reviews {
		sizes[owner(&d.reviews[k])]++
	}
	for i, size := range sizes {
		groups[i], room = room[:0:size], room[size:]
	}
	for k := range d.reviews {
		i := owner(&d.reviews[k])
		groups[i] = append(groups[i], &d.reviews[k])
	}
	return groups
}

// index returns the reviews of c in d's indexes, without the aspects that d lacks.
func (d *dataset) index(c source) []review {
	reviews := make([]review, len(c.reviews))
	for k, r := range c.reviews {
		reviews[k] = review{user: d.userIDs.find(r.User), item: d.itemIDs.find(r.Item), rating: d.scale.toStars(r.Rating, r.Rated), time: r.Time}
	}
	for m := range c.mentions {
		reviews[m.Review].addMention(Aspect(d.aspects.find(m.Aspect)), m.Polarity)
	}
	return reviews
}

// owners returns the Params of a review's user and item, nil where unknown.
func (d *dataset) owners(r *review) (user, item *Params) {
	if r.user >= 0 {
		user = d.users[r.user]
	}
	if r.item >= 0 {
		item = d.items[r.item]
	}
	return user, item
}

// itemsOf returns the Params of the item of each of a user's reviews.
func (d *dataset) itemsOf(user int) []*Params {
	items := make([]*Params, len(d.byUser[user]))
	for k, r := range d.byUser[user] {
		items[k] = d.items[r.item]
	}
	return items
}

func countEach(groups [][]*review) []*Params {
	params := make([]*Params, len(groups))
	parallel.Blocks(len(groups), ownersPerBlock, func(from, to int) {
		for k := from; k < to; k++ {
			params[k] = countReviews(groups[k])
		}
	})
	return params
}

func countReviews(reviews []*review) *Params {
	p := new(Params)
	for _, r := range reviews {
		p.reviews++
		p.mentions += int32(len(r.stances))
		for _, s := range r.stances {
			p.tallies = append(p.tallies, s.tally())
		}
	}
	p.tallies = merge(p.tallies, func(t tally) int32 { return int32(t.aspect) }, tally.plus)
	return p
}
