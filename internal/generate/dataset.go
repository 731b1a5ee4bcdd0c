package generate

import (
	"strconv"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
)

// These limits bound the cost of training, whatever the size of the category.
const (
	maxTrain, maxValidation = 40_000, 2_000 // sentences, evenly spaced
	sentenceTokens          = 40
	referenceTokens         = 20
)

// noReview is the index of a review that train does not have.
const noReview = -1

// prompt is what a sentence is conditioned on. All the prompts of one Kind have as many
// Attributes, and as many groups of Texts, none of them empty.
type prompt struct {
	// Attributes are rows of a table. Row k stands for an unknown value of attribute k.
	Attributes []int32
	Texts      [][][]int32
}

// example is a sentence with its prompt. Its Tokens end with the boundary, unless it was cut short.
type example struct {
	prompt
	Tokens []int32
}

// attribute is a value of the user (0), the item (1) or the rating (2).
type attribute struct {
	place int
	value string
}

const attributePlaces = 3

// dataset turns a corpus into examples and prompts.
type dataset struct {
	settings          Settings
	history           *history
	vocabulary        *vocabulary
	attributeRows     map[attribute]int32
	train, validation []example
	leftOut           int
}

func newDataset(c *corpus.Corpus, s Settings) *dataset {
	var bySplit [corpus.Test + 1][]int
	for i, m := range c.Mentions {
		split := c.Reviews[m.Review].Split
		bySplit[split] = append(bySplit[split], i)
	}
	sample := func(split corpus.Split, n int) (mentions []corpus.Mention) {
		for _, i := range metrics.EvenlySpaced(bySplit[split], n) {
			mentions = append(mentions, c.Mentions[i].Readable())
		}
		return mentions
	}
	train := sample(corpus.Train, maxTrain)
	d := &dataset{settings: s, history: newHistory(c), vocabulary: newVocabulary(train), attributeRows: map[attribute]int32{}}
	d.leftOut = len(bySplit[corpus.Train]) - len(train)
	for _, m := range train {
		for _, a := range d.attributes(c.Reviews[m.Review].User, c.Reviews[m.Review].Item, m.Review) {
			if _, known := d.attributeRows[a]; !known && a.value != "" {
				d.attributeRows[a] = int32(attributePlaces + len(d.attributeRows))
			}
		}
	}
	d.train, d.validation = d.examples(train), d.examples(sample(corpus.Validation, maxValidation))
	return d
}

func (d *dataset) examples(mentions []corpus.Mention) (examples []example) {
	for _, m := range mentions {
		review, index := d.history.Reviews[m.Review], m.Review
		if review.Split != corpus.Train {
			index = noReview
		}
		tokens := d.vocabulary.encode(m.Text, sentenceTokens)
		if len(tokens) < sentenceTokens {
			tokens = append(tokens, boundary)
		}
		examples = append(examples, example{d.prompt(review.User, review.Item, m.Aspect, index), tokens})
	}
	return examples
}

// attributes returns those that the Kind reads. The rating is a train review's own, and
// otherwise the expected one, since no method is told what the user will think.
func (d *dataset) attributes(user, item string, review int) []attribute {
	switch h := d.history; d.settings.Kind {
	case Att2Seq:
		rating := h.expectedRating(user, item)
		if review != noReview && h.Reviews[review].Rated {
			rating = h.Reviews[review].Rating
		}
		return []attribute{{0, user}, {1, item}, {2, strconv.Itoa(h.level(rating))}}
	case ExpansionNet:
		return []attribute{{0, user}, {1, item}}
	default:
		return nil
	}
}

// prompt returns that of a sentence in a train review, or in noReview.
func (d *dataset) prompt(user, item, aspect string, review int) (p prompt) {
	for _, a := range d.attributes(user, item, review) {
		p.Attributes = append(p.Attributes, max(d.attributeRows[a], int32(a.place)))
	}
	if kind := d.settings.Kind; kind == ExpansionNet || kind == APRef2Seq {
		p.Texts = append(p.Texts, d.group(corpus.Spoken(aspect)))
	}
	if d.settings.Kind == APRef2Seq {
		for _, r := range d.history.records(user, item) {
			p.Texts = append(p.Texts, d.group(d.history.references(r, aspect, review, d.settings.References)...))
		}
	}
	return p
}

// group encodes some texts. If they have no token, the boundary alone stands for them.
func (d *dataset) group(texts ...string) (group [][]int32) {
	for _, text := range texts {
		if tokens := d.vocabulary.encode(text, referenceTokens); len(tokens) > 0 {
			group = append(group, tokens)
		}
	}
	if group == nil {
		return [][]int32{{boundary}}
	}
	return group
}
