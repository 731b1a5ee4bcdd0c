package models

import "github.com/seer-toolkit/seer/models/internal/mter"

// praise is MTER's opinion factors, which a model folder does not keep.
type praise struct {
	factors  *mter.Praise
	opinions numbering
}

// Praise returns MTER's score of each opinion as a user's praise of an item's
// aspect, which MTER's own explanations rank by. An opinion with no positive train
// mention scores 0. So do all, unless f is an MTER model that Fit trained.
func (f *Fitted) Praise(user, item, aspect string, opinions []string) []float64 {
	scores := make([]float64, len(opinions))
	m, ok := f.Model.(*mterModel)
	if !ok || m.praise.factors == nil {
		return scores
	}
	score := m.praise.factors.Scorer(f.Users[user].row(m.meanUser), f.Items[item].row(m.meanItem), m.aspect(m.Aspect(aspect)))
	for k, opinion := range opinions {
		if o, known := m.praise.opinions[opinion]; known {
			scores[k] = score(o)
		}
	}
	return scores
}
