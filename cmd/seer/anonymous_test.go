package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer"
)

func TestGuestsCountForTheirItemAndAreNoUser(t *testing.T) {
	raw := fileWith(t, "shop.csv", `user,item,rating,date,text
0,flask,1,2022-01-01,The lid is flimsy.
0,flask,2,2022-01-01,The lid is terrible.
,flask,1,2022-01-03,The lid is awful.
0,flask,5,2022-01-04,The lid is great.
0,flask,5,2022-01-05,The handle is comfortable.
94,mug,5,2022-01-06,The handle is sturdy.
`)
	profile := filepath.Join(t.TempDir(), "profile.csv")
	succeed(t, "extract", raw, "--out", profile)
	for _, input := range []string{raw, profile} {
		model := filepath.Join(t.TempDir(), "m")
		succeed(t, "train", input, "--out", model)
		succeed(t, "verify", "--model", model)
		for _, user := range [][]string{nil, {"--user", "0"}} {
			args := slices.Concat([]string{"explain", "--model", model, "--item", "flask", "--aspects", "lid:3,handle:1", "--json"}, user)
			e := decode[seer.Explanation](t, succeed(t, args...).stdout)
			reviews := map[int]bool{}
			for _, s := range e.Sentences {
				reviews[s.Review] = s.Reviewer == ""
			}
			if e.Personal || len(reviews) != 4 || !reviews[4] {
				t.Errorf("%q gave %+v", args, e)
			}
		}
	}
}
