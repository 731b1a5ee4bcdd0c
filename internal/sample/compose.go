package sample

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// The aspects, in the order of a product's grades.
var aspects = [...]string{"zipper", "straps", "fabric", "pockets", "price", "padding", "laptop sleeve", "design", "stitching", "weight"}

// product is an item with a grade for each aspect: + is a strength, - a fault,
// and ~ divides its reviewers.
type product struct{ id, grades string }

var products = [...]product{
	{Item, "-+++++~++-"},
	{"metro-slim", "+~++-~+++~"},
	{"campus-classic", "~--++--~-+"},
	{"summit-40", "+++~-+-~+-"},
	{"featherlite", "~+--+--+~+"},
	{"courier-roll", "++++-~+++-"},
	{"daytrip-18", "++~-++-+++"},
	{"nomad-carry", "+~++-++-+-"},
	{"budget-basic", "---~+-~--+"},
	{"harbor-canvas", "+-+~+-~++-"},
	{"switchback-22", "~+++++-~++"},
	{"atlas-tech", "-+~+-+++-~"},
}

// interests are the aspects that each kind of user mostly writes about. The
// kinds take turns down the list of names.
var interests = [...][3]string{
	{"straps", "padding", "fabric"},
	{"pockets", "zipper", "price"},
	{"design", "laptop sleeve", "pockets"},
	{"weight", "straps", "stitching"},
	{"price", "design", "laptop sleeve"},
	{"stitching", "fabric", "zipper"},
}

const names = Hiker + " " + Commuter + ` amara bruno carmen dev elif farid greta hugo ines jonas keiko liam
	maya nils olga pablo quinn rosa samir tess umar vera wen ximena yusuf zoe aldo bea chen dara emil
	fiona gus hilde ivan jade kofi lena`

// style is how a user judges and writes. Both fields are percentages.
type style struct {
	lenience int // added to the chance of praise
	emphasis int // the chance of a strong word where a mild one would do
}

var styles = [...]style{{8, 85}, {0, 10}, {4, 25}, {-15, 70}, {-6, 10}}

// Chances, in percent.
const (
	praiseOfStrength = 94
	praiseOfDivisive = 55
	praiseOfFault    = 8
	ownInterest      = 88 // that a remark is on one of the user's interests
	reviewsItem      = 85 // that a user other than Hiker and Commuter reviews Item
	extraRemark      = 40
	hasOpening       = 50
	hasClosing       = 35 // where the rating is not middling
)

const (
	fewestReviews, mostReviews     = 5, 10 // by one user
	fewestSentences, mostSentences = 3, 5  // in one review

	firstDay = 1_672_531_200 // 2023-01-01, in Unix time
	day      = 24 * 60 * 60
	longGap  = 90 // days between a user's reviews, at most
)

// writer generates one user's reviews.
type writer struct {
	style
	name      string
	interests [3]string
	topics    map[string]*topic
	random    *rand.Rand
}

// compose writes every review. It draws only integers, so that the result is the
// same on every platform.
func compose() []review {
	topics, random := readTopics(), rand.New(rand.NewPCG(1, 1))
	var reviews []review
	for n, name := range strings.Fields(names) {
		w := writer{styles[n%len(styles)], name, interests[n%len(interests)], topics, random}
		time := int64(firstDay)
		for _, p := range w.purchases() {
			time += int64(1+random.IntN(longGap)) * day
			text, rating := w.review(p)
			reviews = append(reviews, review{name, p.id, rating, time, text})
		}
	}
	return reviews
}

func (w writer) chance(percent int) bool { return w.random.IntN(100) < percent }

// purchases chooses the items that the user reviews, in order of time.
func (w writer) purchases() []product {
	shuffle := func(list []product) {
		w.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	bought := slices.Clone(products[1:])
	shuffle(bought)
	if w.name == Hiker || w.name == Commuter {
		return bought[:mostReviews]
	}
	bought = bought[:fewestReviews+w.random.IntN(mostReviews-fewestReviews+1)]
	if w.chance(reviewsItem) {
		bought[0] = products[0]
		shuffle(bought)
	}
	return bought
}

// review remarks on a few aspects of p, and rates it by the share of praise.
func (w writer) review(p product) (text string, rating int) {
	var sentences []string
	if w.chance(hasOpening) {
		sentences = append(sentences, w.say("opening"))
	}
	subjects, praised := w.subjects(), 0
	for _, aspect := range subjects {
		sign := " -"
		if w.likes(p, aspect) {
			sign = " +"
			praised++
		}
		sentences = append(sentences, w.say(aspect+sign))
	}
	rating = 1 + (4*praised+len(subjects)/2)/len(subjects)
	if len(sentences) < mostSentences && w.chance(hasClosing) {
		if rating > 3 {
			sentences = append(sentences, w.say("closing +"))
		} else if rating < 3 {
			sentences = append(sentences, w.say("closing -"))
		}
	}
	return strings.Join(sentences, " "), rating
}

// subjects chooses three or four different aspects, most of them the user's interests.
func (w writer) subjects() []string {
	n := fewestSentences
	if w.chance(extraRemark) {
		n++
	}
	var chosen []string
	for _, i := range w.random.Perm(len(w.interests)) {
		if w.chance(ownInterest) {
			chosen = append(chosen, w.interests[i])
		}
	}
	for _, i := range w.random.Perm(len(aspects)) {
		if len(chosen) < n && !slices.Contains(chosen, aspects[i]) {
			chosen = append(chosen, aspects[i])
		}
	}
	return chosen
}

func (w writer) likes(p product, aspect string) bool {
	switch p.grades[slices.Index(aspects[:], aspect)] {
	case '+':
		return w.chance(praiseOfStrength + w.lenience)
	case '-':
		return w.chance(praiseOfFault + w.lenience)
	}
	return w.chance(praiseOfDivisive + 2*w.lenience)
}

func (w writer) say(name string) string {
	return w.topics[name].sentence(w.random, w.chance(w.emphasis))
}
