package selection_test

import (
	"context"
	"fmt"
	"log"

	"github.com/seer-toolkit/seer/selection"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

func ExampleExact() {
	ctx := context.Background()
	texts := []string{"a warm tone", "the tone is warm and clear", "the tone is clear"}
	_, vectors := tfidf.Fit(texts)
	s, err := selection.Exact(ctx, selection.Problem{
		Theta: []float64{0.1, 0.2},
		Aspects: []selection.Aspect{{
			Demand:     1,
			Candidates: []selection.Candidate{{Review: 0}, {Review: 1}, {Review: 1}},
			Distances:  selection.FromTFIDF(ctx, vectors),
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(texts[s.Selected[0][0]], s.Optimal)
	// Output: the tone is warm and clear true
}
