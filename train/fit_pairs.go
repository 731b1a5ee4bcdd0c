package train

import (
	"context"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/pairs"
)

// fitPairs trains the pair models that were asked for. They read the network's vocabulary.
func (f *fit) fitPairs(ctx context.Context) (err error) {
	if len(f.pairs.Kinds) == 0 {
		return nil
	}
	if f.pairs.Examples == nil {
		train := f.model.Corpus.Only(corpus.Train).Mentions
		stride := 1 + len(train)/pairs.MaxMentions
		var sample []corpus.Mention
		for _, m := range train {
			if m.Review%stride == 0 {
				sample = append(sample, m)
			}
		}
		if f.pairs.Examples, err = pairs.FromMentions(sample); err != nil {
			return err
		}
	}
	f.model.PairModels, err = f.pairs.Run(ctx, f.model.Vocabulary)
	return err
}
