package models

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/metrics"
)

// Options says what to fit. The zero value fits a Calibrated model.
type Options struct {
	Kind Kind
	// Iterations fixes the length of EFM's or MTER's training. At 0 they stop
	// early on validation.
	Iterations int
	// Import names a cornac folder or a CSV of user,item,aspect,z to take z
	// from, in place of fitting Kind.
	Import string
	Seed   uint64
	// Progress may be nil.
	Progress func(done, total int)
}

// Settings records how a model was fitted.
type Settings struct {
	Kind Kind `json:"kind"`
	// Iterations is how long EFM or MTER trained.
	Iterations int `json:"iterations,omitempty"`
}

// Validation holds a model's scores on the validation reviews.
type Validation struct {
	// Triples counts the (user, item, aspect) with a polarity.
	Triples int     `json:"triples"`
	AUC     float64 `json:"auc"`
}

// Fitted is a whole model.
type Fitted struct {
	Model        Model              `json:"-"`
	Users, Items map[string]*Params `json:"-"`
	Settings     Settings           `json:"settings"`
	// Validation is nil if there was nothing to validate on.
	Validation *Validation `json:"validation,omitempty"`
	// Notices are for the user: what an import lacked, for instance.
	Notices []string `json:"-"`
}

// Fit learns from the Train reviews, and stops early and calibrates on the
// Validation reviews, if any. It never reads the Test reviews.
func Fit(ctx context.Context, c *corpus.Corpus, opts Options) (*Fitted, error) {
	if opts.Import != "" || cmp.Or(opts.Kind, Calibrated) != Calibrated {
		return nil, fmt.Errorf("only the %s model can be fitted", Calibrated)
	}
	f := countAll(c.Only(corpus.Train))
	var outcomes []metrics.Outcome
	var p [1]Prediction
	for _, m := range c.Mentions {
		if r := c.Reviews[m.Review]; r.Split == corpus.Validation && m.Polarity != 0 {
			f.Model.Predict(p[:], f.Users[r.User], f.Items[r.Item], []Aspect{f.Model.Aspect(m.Aspect)})
			outcomes = append(outcomes, metrics.Outcome{Score: p[0].Z, Positive: m.Polarity > 0})
		}
	}
	if len(outcomes) > 0 {
		f.Validation = &Validation{len(outcomes), metrics.AUC(outcomes)}
	}
	return f, ctx.Err()
}

// Refit learns from all the reviews of c, with the settings that Fit found for
// first. The result has its own aspect indexes and Params.
func Refit(ctx context.Context, c *corpus.Corpus, first *Fitted) (*Fitted, error) {
	f := countAll(c)
	f.Settings, f.Validation = first.Settings, first.Validation
	return f, ctx.Err()
}

// counted smooths an item's counts towards the category's, and shifts them by the user's.
type counted struct {
	names []string
	all   Params
}

func countAll(c *corpus.Corpus) *Fitted {
	m := &counted{}
	reviews := make([]Review, len(c.Reviews))
	for _, mention := range c.Mentions {
		m.names = append(m.names, mention.Aspect)
		reviews[mention.Review].Mentions = append(reviews[mention.Review].Mentions, mention)
	}
	slices.Sort(m.names)
	m.names = slices.Compact(m.names)
	byUser, byItem := map[string][]Review{}, map[string][]Review{}
	for i, r := range c.Reviews {
		reviews[i].Rating, reviews[i].Rated = r.Rating, r.Rated
		byUser[r.User], byItem[r.Item] = append(byUser[r.User], reviews[i]), append(byItem[r.Item], reviews[i])
	}
	f := &Fitted{Model: m, Users: map[string]*Params{}, Items: map[string]*Params{}, Settings: Settings{Kind: Calibrated}}
	for id, own := range byUser {
		f.Users[id] = m.FoldIn(own)
	}
	for id, own := range byItem {
		f.Items[id] = m.FoldIn(own)
	}
	if len(reviews) > 0 {
		m.all = *m.FoldIn(reviews)
	}
	return f
}

func (m *counted) Aspects() []string { return m.names }

func (m *counted) Aspect(name string) Aspect {
	if i, ok := slices.BinarySearch(m.names, name); ok {
		return Aspect(i)
	}
	return Unknown
}

func (m *counted) Predict(dst []Prediction, user, item *Params, aspects []Aspect) {
	for k, a := range aspects {
		p := 0.8
		for _, t := range [...]tally{m.all.tally(a), item.tally(a), user.tally(a)} {
			p = (float64(t.positive) + 5*p) / (float64(t.positive) + float64(t.negative) + 5)
		}
		dst[k] = Prediction{2*p - 1, 2*p - 1, p}
	}
}

func (m *counted) Taste(dst []float64, user, _ *Params, aspects []Aspect) {
	for k, a := range aspects {
		all, own := m.all.tally(a), user.tally(a)
		share := user.size() / (m.all.size() + 1)
		dst[k] = (float64(own.positive-own.negative) - share*float64(all.positive-all.negative)) / math.Sqrt(float64(all.mentioned)+1)
	}
}

func (m *counted) Care(dst []float64, user, item *Params, aspects []Aspect) {
	for k, a := range aspects {
		general := float64(m.all.tally(a).mentioned) / (m.all.size() + 1)
		dst[k] = (float64(item.tally(a).mentioned) + float64(user.tally(a).mentioned)/2 + 5*general) / (item.size() + user.size()/2 + 5)
	}
}

func (m *counted) Rating(_, item *Params) (float64, bool) {
	for _, p := range [...]*Params{item, &m.all} {
		if p != nil && len(p.factors) == 1 {
			return float64(p.factors[0]), true
		}
	}
	return 0, false
}

func (m *counted) Scores(dst []float64, _ *Params, items []*Params) {
	for k, item := range items {
		dst[k] = item.size()
	}
}

func (m *counted) FoldIn(reviews []Review) *Params {
	if len(reviews) == 0 {
		return nil
	}
	p := &Params{reviews: int32(len(reviews))}
	tallies := map[Aspect]tally{}
	var sum, rated float64
	for _, r := range reviews {
		if r.Rated {
			sum, rated = sum+r.Rating, rated+1
		}
		sums := map[Aspect]int32{}
		for _, mention := range r.Mentions {
			sums[m.Aspect(mention.Aspect)] += int32(mention.Polarity)
		}
		delete(sums, Unknown)
		for a, polarity := range sums {
			t := tallies[a]
			t.aspect = a
			t.add(polarity)
			tallies[a] = t
		}
	}
	for _, t := range tallies {
		p.tallies = append(p.tallies, t)
	}
	slices.SortFunc(p.tallies, func(a, b tally) int { return cmp.Compare(a.aspect, b.aspect) })
	if rated > 0 {
		p.factors = []float32{float32(sum / rated)}
	}
	return p
}

func (m *counted) code(c *codec) {
	list(c, &m.names, c.text)
	m.all.code(c)
}

// Marshal encodes a Model that Fit, Refit or Unmarshal returned.
func Marshal(m Model) ([]byte, error) {
	own, ok := m.(*counted)
	if !ok {
		return nil, fmt.Errorf("a %T is no model of this package", m)
	}
	var c codec
	own.code(&c)
	return c.data, nil
}

// Unmarshal decodes what Marshal wrote. It keeps no part of data.
func Unmarshal(data []byte) (Model, error) {
	c, m := codec{data: data, reading: true}, new(counted)
	m.code(&c)
	if err := c.end(); err != nil {
		return nil, err
	}
	return m, nil
}
