package train

import (
	"context"

	"github.com/seer-toolkit/seer/asc2v/encode"
	"github.com/seer-toolkit/seer/asc2v/prior"
)

// fitPriors counts the priors.
func (l *loop) fitPriors(ctx context.Context, _ *NetworkValidation) (*prior.Model, error) {
	sentences := make([]encode.Sentence, len(l.data.train))
	for i, lesson := range l.data.train {
		sentences[i] = lesson.Sentence
	}
	return prior.Count(l.data.vocabulary, sentences), ctx.Err()
}
