package corpus

import (
	"cmp"
	"slices"
	"strings"
)

// splitByUser holds out the last fifth of each user's reviews for test, and the
// fifth before it for validation.
func splitByUser(reviews []Review) {
	users := map[string][]int{}
	for i, r := range reviews {
		users[r.User] = append(users[r.User], i)
	}
	for _, own := range users {
		slices.SortFunc(own, func(a, b int) int {
			return cmp.Or(cmp.Compare(reviews[a].Time, reviews[b].Time), strings.Compare(reviews[a].Item, reviews[b].Item))
		})
		n := len(own)
		for k, i := range own {
			if k >= n-n/5 {
				reviews[i].Split = Test
			} else if k >= n-2*n/5 {
				reviews[i].Split = Validation
			}
		}
	}
}
