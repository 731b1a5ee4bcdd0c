package hierarchy

import (
	"context"

	"github.com/seer-toolkit/seer/corpus"
)

// ByPatterns is the paper's first baseline (Hearst, 1992). An aspect goes under
// the earlier node that patterns most often put it under, or else under the root.
func ByPatterns(ctx context.Context, train *corpus.Corpus, outline *Tree) (*Tree, error) {
	d, rest := newDraft(train, outline)
	e := gather(sampleOf(train), d)
	return d.fileEach(ctx, rest, func(a int) claim {
		parent, most := Root, float32(0)
		for p := range a {
			if under := e.meetings[a][p].under; under > most {
				parent, most = p, under
			}
		}
		return claim{parent, ByPattern, true}
	})
}

// ByClusters is the paper's second baseline (Shi and Yang, 2008), as one pass of
// average-link clustering. Each node of the outline starts a cluster, and an
// aspect joins the one whose members' contexts are most like its own.
func ByClusters(ctx context.Context, train *corpus.Corpus, outline *Tree) (*Tree, error) {
	d, rest := newDraft(train, outline)
	cosines := gather(sampleOf(train), d).nearContexts(maxTokens, false).definitions()
	members := make([][]int, d.outlined)
	for id := range members {
		members[id] = []int{id}
	}
	alike := make([]float32, len(d.concepts))
	return d.fileEach(ctx, rest, func(a int) claim {
		clear(alike)
		cosines.add(alike, a)
		nearest, most := Root, float32(0)
		for cluster, ids := range members {
			var mean float32
			for _, id := range ids {
				mean += alike[id] / float32(len(ids))
			}
			if mean > most {
				nearest, most = cluster, mean
			}
		}
		members[nearest] = append(members[nearest], a)
		return claim{nearest, ByDistance, true}
	})
}

// fileEach makes the tree in which place gives each concept outside the outline its parent.
func (d *draft) fileEach(ctx context.Context, rest []string, place func(a int) claim) (*Tree, error) {
	placed := map[int]claim{}
	for id, c := range d.concepts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if id < d.outlined {
			placed[id] = c.claims[0]
		} else {
			placed[id] = place(id)
		}
	}
	return d.tree(placed).Extend(rest), nil
}
