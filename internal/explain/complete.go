package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
	"github.com/seer-toolkit/seer/models"
)

// Blank marks the place of the opinion in a Completion's text.
const Blank = "[]"

// MaxCompletions is the most words that Complete returns.
const MaxCompletions = 10_000

// Completion asks which opinions fit a sentence.
type Completion struct {
	// Text has one Blank: "this is a [] guitar".
	Text   string `json:"text"`
	Aspect string `json:"aspect"`
	// Sentiment is from -1 to 1. If nil, it is the one predicted for User and Item.
	Sentiment *float64 `json:"sentiment,omitempty"`
	// User and Item may be empty. They bring in their own habits of wording.
	User string `json:"user,omitempty"`
	Item string `json:"item,omitempty"`
	// Top is the number of words wanted, or 10 if 0.
	Top int `json:"top,omitempty"`
}

// Completed is the answer to a Completion.
type Completed struct {
	// Opinions has the best first.
	Opinions []infer.Opinion `json:"opinions"`
	// Sentiment is the one that was asked for or predicted.
	Sentiment float64 `json:"sentiment"`
	// Notices are for the caller: that the user or the aspect is unknown.
	Notices []string `json:"notices,omitempty"`
}

// Validate reports everything that is wrong with c, whatever the model.
func (c *Completion) Validate() error {
	var faults []error
	if n := strings.Count(c.Text, Blank); n != 1 {
		faults = append(faults, fmt.Errorf("the sentence has %d blanks, and needs one, as in \"this is a %s guitar\"", n, Blank))
	}
	if len(c.Text) > MaxReviewBytes {
		faults = append(faults, fmt.Errorf("the sentence is over the limit of %d bytes", MaxReviewBytes))
	}
	if s := c.Sentiment; s != nil && !(*s >= -1 && *s <= 1) {
		faults = append(faults, fmt.Errorf("the sentiment is %g, and must be from -1 to 1", *s))
	}
	if c.Top < 0 || c.Top > MaxCompletions {
		faults = append(faults, fmt.Errorf("top is %d, and must be from 1 to %d", c.Top, MaxCompletions))
	}
	return invalid(errors.Join(faults...))
}

// Complete ranks the opinions that could fill a sentence's blank, as substitution does.
func (e *Engine) Complete(ctx context.Context, c Completion) (*Completed, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	u, err := e.users.get(c.User)
	if err != nil {
		return nil, err
	}
	var it *item
	if c.Item != "" {
		if it, err = e.items.get(c.Item); err != nil {
			return nil, err
		}
	}
	at := strings.Index(c.Text, Blank)
	slot := e.slotQuery(c.Text, corpus.Span{Start: at, End: at + len(Blank)}, e.spelling(corpus.Name(c.Aspect)), u, it)
	done := &Completed{Sentiment: float64(slot.Sentiment)}
	if c.Sentiment != nil {
		done.Sentiment = *c.Sentiment
		slot.Sentiment = float32(*c.Sentiment)
		slot.Z = e.ranker.Tables().Z(slot.Sentiment)
	}
	if c.User != "" && u.params == nil {
		done.Notices = append(done.Notices, fmt.Sprintf("user %q is not in this model", c.User))
	}
	if notice, unknown := e.unknownAspect(c.Aspect, true); unknown && c.Aspect != "" {
		done.Notices = append(done.Notices, notice)
	}
	tops, err := e.ranker.Top(ctx, []infer.Query{slot}, cmp.Or(c.Top, substitute.TopWords))
	if err != nil {
		return nil, err
	}
	done.Opinions = tops[0]
	return done, nil
}

// slotQuery asks what a user would say of an aspect of an item, which may be nil.
func (e *Engine) slotQuery(text string, slot corpus.Span, aspect string, u *user, it *item) infer.Query {
	query := infer.Query{Text: text, Slot: slot, Aspect: aspect}
	if u.history != nil {
		query.User = u.history()
	}
	var params *models.Params
	if it != nil {
		params, query.Item = it.record.Params, it.history()
	}
	var z [1]models.Prediction
	e.sentiment.Predict(z[:], u.params, params, []models.Aspect{e.sentiment.Aspect(aspect)})
	query.Z, query.Sentiment = float32(z[0].Z), float32(z[0].Sentiment)
	return query
}
