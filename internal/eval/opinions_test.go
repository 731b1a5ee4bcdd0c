package eval

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/metrics"
)

func TestFrequencyRanksMatchSortingAllCandidates(t *testing.T) {
	const opinions = 12
	random := rand.New(rand.NewPCG(1, 2))
	var train []corpus.Mention
	for i := range 60 {
		train = append(train, corpus.Mention{Aspect: fmt.Sprint(random.IntN(5)), Opinion: fmt.Sprint(max(opinions-1-i, random.IntN(opinions)*min(i/opinions, 1)))})
	}
	frequencies := countOpinions(train)
	for _, aspect := range []string{"", "0", "1", "2", "3", "4"} {
		scores := make([]float32, opinions)
		for _, m := range train {
			var k int
			_, _ = fmt.Sscan(m.Opinion, &k)
			if scores[k]++; m.Aspect == aspect {
				scores[k] += 1000
			}
		}
		for k := range opinions {
			if got, want := frequencies.rank(aspect, fmt.Sprint(k)), metrics.Rank(scores, k); got != want {
				t.Errorf("opinion %d of aspect %q ranks %d, want %d", k, aspect, got, want)
			}
		}
	}
}
