package train

import (
	"context"
	"slices"

	"github.com/seer-toolkit/seer/internal/pairs"
)

// fitPairs trains the pair models that were asked for. They read the network's vocabulary.
func (f *fit) fitPairs(ctx context.Context) (err error) {
	if len(f.pairs.Kinds) == 0 {
		return nil
	}
	if f.pairs.Examples == nil {
		sample := slices.Collect(f.mentions.Mentions(f.data().trainShard(0, shardsFor(sum(f.trainCounts), pairs.MaxMentions))))
		if f.pairs.Examples, err = pairs.FromMentions(sample); err != nil {
			return err
		}
	}
	f.model.PairModels, err = f.pairs.Run(ctx, f.model.Vocabulary)
	return err
}
