package hierarchy

import (
	"context"

	"github.com/seer-toolkit/seer/corpus"
)

// Options says how Build works. The zero Options are the defaults.
type Options struct {
	// Progress, if not nil, is told how many aspects have been placed.
	Progress func(done, total int)
}

// Build makes the tree of a corpus's aspects.
func Build(ctx context.Context, train *corpus.Corpus, _ Options) (*Tree, error) {
	seen := map[string]bool{}
	var aspects []string
	for _, m := range train.Mentions {
		if !seen[m.Aspect] {
			seen[m.Aspect] = true
			aspects = append(aspects, m.Aspect)
		}
	}
	return newTree([]Node{{Name: "product"}}).Extend(aspects), ctx.Err()
}
