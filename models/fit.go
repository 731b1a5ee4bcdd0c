package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/parallel"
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
	// Progress, which may be nil, counts the iterations of EFM and MTER. The total
	// is 0 under early stopping.
	Progress func(done, total int)

	// Mentions, unless nil, is read in place of the corpus's own, several times and by Refit too,
	// so that they need not fit in memory.
	Mentions iter.Seq[corpus.Mention]
	// OnUser, unless nil, is given each user's Params to store, one at a time and by Refit too.
	// Fitted.Users then lacks what only Scores reads, which is most of their size.
	OnUser func(id string, p *Params) error
}

// Settings records how a model was fitted.
type Settings struct {
	Kind Kind `json:"kind"`
	// Iterations is how long EFM or MTER trained.
	Iterations int `json:"iterations,omitempty"`
	// Imported is set if z comes from another recommender.
	Imported bool `json:"imported,omitempty"`
}

// Fitted is a whole model.
type Fitted struct {
	Model Model `json:"-"`
	// Users and Items have all those with a review, and all those of an import.
	Users, Items map[string]*Params `json:"-"`
	Settings     Settings           `json:"settings"`
	// Validation is nil if there was nothing to validate on.
	Validation *Validation `json:"validation,omitempty"`
	// Notices are for the user: what an import lacks, for instance.
	Notices []string `json:"-"`

	fitConfig *fitConfig
}

// fitConfig is all that Refit needs to fit a model again.
type fitConfig struct {
	Options
	imported    *importedModel
	calibration calibration
	blendWeight float64 // of the default model's network
}

// Fit learns from the Train reviews, and stops early and calibrates on the
// Validation reviews, if any. It never reads the Test reviews.
func Fit(ctx context.Context, c *corpus.Corpus, opts Options) (*Fitted, error) {
	r := &fitConfig{Options: opts}
	r.Kind = cmp.Or(r.Kind, Calibrated)
	if r.Import != "" {
		var err error
		if r.imported, err = readImport(ctx, r.Import); err != nil {
			return nil, err
		}
		r.Kind, r.Iterations = r.imported.kind, 0
	}
	d := newDataset(r.source(c).only(corpus.Train), r.imported)
	notices, err := r.imported.compare(d)
	if err != nil {
		return nil, err
	}
	heldOut := d.index(r.source(c).only(corpus.Validation))
	if len(heldOut) > 0 {
		r.blendWeight = 1
	}
	m, err := r.fit(ctx, d, heldOut)
	if err != nil {
		return nil, err
	}
	if own, ok := m.(*calibrated); ok {
		own.fitBlendWeight(d, heldOut)
		r.blendWeight = own.blendWeight
	}
	r.calibration = calibrate(m, d, heldOut)
	f, err := r.finish(ctx, m, d)
	if err != nil {
		return nil, err
	}
	f.Validation, f.Notices = validate(m, d, heldOut), notices
	if table, ok := m.(*zTable); ok {
		f.Notices = append(f.Notices, table.notices()...)
	}
	return f, nil
}

// Refit learns from all the reviews of c, with the iterations and the calibration
// that Fit found for first. The result has its own aspect indexes and Params.
func Refit(ctx context.Context, c *corpus.Corpus, first *Fitted) (*Fitted, error) {
	if first.fitConfig == nil {
		return nil, errors.New("only what Fit returned can be refitted")
	}
	r := *first.fitConfig
	d := newDataset(r.source(c), r.imported)
	m, err := r.fit(ctx, d, nil)
	if err != nil {
		return nil, err
	}
	f, err := r.finish(ctx, m, d)
	if err != nil {
		return nil, err
	}
	f.Validation, f.Notices = first.Validation, d.scale.notices(c.Reviews)
	return f, nil
}

// fit returns the model, not yet calibrated, and completes d's Params.
func (r *fitConfig) fit(ctx context.Context, d *dataset, heldOut []review) (model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := newCategory(r.Kind, d)
	switch {
	case r.imported != nil:
		return r.imported.model(ctx, c, d)
	case r.Kind == Calibrated:
		return fitCalibrated(ctx, c, d, r.blendWeight, r.Seed)
	case r.Kind != EFM && r.Kind != MTER:
		return nil, fmt.Errorf("the sentiment model %q is not one of %s, %s and %s", r.Kind, Calibrated, EFM, MTER)
	case !d.scale.rated():
		return nil, fmt.Errorf("%s needs ratings, and the train reviews have none; the %s model does without", r.Kind, Calibrated)
	case r.Kind == EFM:
		return r.train(ctx, efmTraining(d, r.Seed), c, d, heldOut)
	}
	return r.train(ctx, mterTraining(d, r.Seed), c, d, heldOut)
}

// train runs EFM or MTER, and if r.Iterations is 0, sets it by early stopping.
func (r *fitConfig) train(ctx context.Context, t training, c *category, d *dataset, heldOut []review) (m model, err error) {
	if r.Iterations <= 0 && !slices.ContainsFunc(heldOut, func(r review) bool { return r.isLabelled() }) {
		r.Iterations = t.defaultSteps
	}
	progress := func(done int) {
		if r.Progress != nil {
			r.Progress(done, max(r.Iterations, 0))
		}
	}
	var f *factors
	if r.Iterations > 0 {
		err = t.run(ctx, 0, r.Iterations, progress)
		f = t.factors()
	} else {
		f, r.Iterations, err = t.stopEarly(ctx, func(f *factors) float64 { return validate(newFactored(c, d, f), d, heldOut).loss() }, progress)
	}
	if err != nil {
		return nil, err
	}
	return newFactored(c, d, f), nil
}

// finish calibrates m, and gives it its users and items by name.
func (r *fitConfig) finish(ctx context.Context, m model, d *dataset) (*Fitted, error) {
	if err := r.completeUsers(ctx, m, d); err != nil {
		return nil, err
	}
	m.base().calibration = r.calibration
	named := func(ids numbering, params []*Params) map[string]*Params {
		byName := make(map[string]*Params, len(ids))
		for name, k := range ids {
			byName[name] = params[k]
		}
		return byName
	}
	return &Fitted{
		Model: m, Users: named(d.userIDs, d.users), Items: named(d.itemIDs, d.items),
		Settings:  Settings{r.Kind, r.Iterations, r.imported != nil},
		fitConfig: r,
	}, nil
}

// completeUsers gives the users their links, in a model that ranks by those, and hands them to OnUser.
func (r *fitConfig) completeUsers(ctx context.Context, m model, d *dataset) error {
	kind, ids := m.base().kind, d.userIDs.names()
	done := 0
	return parallel.Ordered(ctx, parallel.Ranges(len(ids), ownersPerBlock), func(block [2]int) (users []Params, _ error) {
		for u := block[0]; u < block[1]; u++ {
			user := *d.users[u]
			if kind == Calibrated || kind == Table {
				user.links = linksOfUser(nil, d.byUser[u], d.itemsOf(u))
			}
			users = append(users, user)
		}
		return users, nil
	}, func(users []Params) error {
		for i := range users {
			if r.OnUser == nil {
				*d.users[done] = users[i]
			} else if err := r.OnUser(ids[done], &users[i]); err != nil {
				return err
			}
			done++
		}
		return nil
	})
}

// Z returns a Prediction's Z and Sentiment by name, in the form that the network takes.
func (f *Fitted) Z(user, item, aspect string) (z, signed float32) {
	var p [1]Prediction
	f.Model.Predict(p[:], f.Users[user], f.Items[item], []Aspect{f.Model.Aspect(aspect)})
	return float32(p[0].Z), float32(p[0].Sentiment)
}
