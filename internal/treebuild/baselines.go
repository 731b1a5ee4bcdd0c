package treebuild

import (
	"context"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// ByPatterns is the paper's first baseline (Hearst, 1992). An aspect goes under
// the earlier node that patterns most often put it under, or else under the root.
func ByPatterns(ctx context.Context, train *corpus.Corpus, outline *hierarchy.Tree) (*hierarchy.Tree, error) {
	set, rest := newConceptSet(countAspects(train), outline)
	e := countCorpus(sampleText(train), set)
	return set.placeEach(ctx, rest, func(a int) placement {
		parent, most := root, float32(0)
		for p := range a {
			if subordinate := e.cooccurrences[a][p].subordinate; subordinate > most {
				parent, most = p, subordinate
			}
		}
		return placement{Parent: parent, Basis: taxonomy.ByPattern, Unsure: true}
	})
}

// ByClusters is the paper's second baseline (Shi and Yang, 2008), as one pass of
// average-link clustering. Each node of the outline starts a cluster, and an
// aspect joins the one whose members' contexts are most like its own.
func ByClusters(ctx context.Context, train *corpus.Corpus, outline *hierarchy.Tree) (*hierarchy.Tree, error) {
	set, rest := newConceptSet(countAspects(train), outline)
	cosines := countCorpus(sampleText(train), set).nearContexts(maxTokens, false).definitions()
	members := make([][]int, set.outlineSize)
	for id := range members {
		members[id] = []int{id}
	}
	alike := make([]float32, len(set.concepts))
	return set.placeEach(ctx, rest, func(a int) placement {
		clear(alike)
		cosines.add(alike, a)
		nearest, most := root, float32(0)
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
		return placement{Parent: nearest, Basis: taxonomy.ByDistance, Unsure: true}
	})
}

// placeEach makes the tree in which place gives each concept outside the outline its parent.
func (set *conceptSet) placeEach(ctx context.Context, rest []string, place func(a int) placement) (*hierarchy.Tree, error) {
	placed := map[int]placement{}
	for id, c := range set.concepts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if id < set.outlineSize {
			placed[id] = c.candidates[0]
		} else {
			placed[id] = place(id)
		}
	}
	return set.tree(placed).Extend(rest), nil
}
