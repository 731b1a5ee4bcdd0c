package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// posts returns CSV rows in which an id writes n different texts on an item.
func posts(id, item string, n int) (rows string) {
	for i := range n {
		rows += fmt.Sprintf("%s,%s,%d,remark %d\n", id, item, 100+i, i)
	}
	return rows
}

func TestSharedIDs(t *testing.T) {
	indexed := posts("1", "y", 1) + posts("2", "y", 1)
	prolific, edits := posts("ann", "x", 4), ""
	for i := range 40 {
		prolific += posts("ann", fmt.Sprint(i), 1)
	}
	for i := range 6 {
		edits += fmt.Sprintf("ann,x,%d,The lid still closes well and the handle has stayed cool after %d months\n", i, i)
	}
	for name, c := range map[string]struct {
		rows             string
		anonymous, users int
	}{
		"blank":                  {posts("", "x", 2), 2, 0},
		"no value":               {posts("NULL", "x", 2) + posts(`\N`, "x", 1), 3, 0},
		"placeholders":           {posts("A Google User", "x", 2) + posts("[deleted]", "x", 1) + posts("Amazon Customer", "y", 1), 4, 0},
		"names like those":       {posts("Guest42", "x", 1) + posts("Nancy", "x", 1) + posts("00", "x", 1), 0, 3},
		"guests":                 {posts("0", "x", 2) + posts("812", "x", 1), 2, 1},
		"the index 0":            {posts("0", "x", 2) + indexed, 0, 3},
		"guests among indexes":   {posts("0", "x", 4) + indexed, 4, 2},
		"an unknown placeholder": {posts("Kunde", "x", 3) + posts("Kunde", "y", 3) + posts("Kunde", "z", 1), 7, 0},
		"rewritten reviews":      {posts("ann", "x", 3) + posts("ann", "y", 2) + posts("ann", "z", 2), 0, 1},
		"several orders at once": {"ann,x,1,good\nann,x,1,fine\nann,x,1,works\nann,x,1,cheap\n", 0, 1},
		"a prolific user":        {prolific, 0, 1},
		"many small edits":       {edits, 0, 1},
		"one remark twice":       {",x,1,Great price.\n,x,1,Great price.\n", 2, 0},
	} {
		in := load(t, Options{}, "user,item,time,text\n"+c.rows)
		nobodys := len(slices.DeleteFunc(slices.Clone(in.Reviews), func(r Review) bool { return r.User != "" }))
		if s := in.Summary; s.Anonymous != c.anonymous || nobodys != c.anonymous || s.Users != c.users {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestOverlappingFilesRepeatNoAnonymousReview(t *testing.T) {
	const header = "user,item,time,text\n"
	s := load(t, Options{}, header+posts("guest", "x", 2), header+posts("guest", "x", 3)).Summary
	if said := strings.Join(s.Lines(), "\n"); s.Reviews != 3 || s.Dropped.Repeated != 2 || !strings.Contains(said, `no one person: "guest"`) {
		t.Errorf("got %s", said)
	}
}

func TestAnonymousReviewsAreNoUsersHistory(t *testing.T) {
	c := &Corpus{Reviews: append(ring(5), slices.Repeat([]Review{{Item: "i0"}}, 5)...)}
	if c.split(Shares{60, 20, 20}, nil); c.ByTime || splitsOf(c.Reviews[20:]) != "...vs....." {
		t.Errorf("got %s", splitsOf(c.Reviews))
	}
	rows := posts("a", "x", 1) + posts("a", "y", 1) + posts("b", "x", 1) + posts("b", "y", 1) + posts("", "x", 1) + posts("", "z", 1)
	if s := load(t, Options{MinReviews: 2}, "user,item,time,text\n"+rows).Summary; s.Anonymous != 1 || s.Dropped.Sparse != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestProfileKeepsAnonymousReviewsApart(t *testing.T) {
	c := &Corpus{Reviews: []Review{{Item: "x"}, {Item: "x"}, {Item: "x", Split: Test}, {User: "0", Item: "x"}}}
	for _, review := range []int{0, 0, 1, 2, 3} {
		c.Mentions = append(c.Mentions, Mention{Review: review, Text: "Good lid.", Aspect: "lid", Opinion: "good"})
	}
	checkRoundTrip(t, c)
	in := load(t, Options{}, "user,item,time,aspect,opinion,sentiment,sentence\nguest,x,1,lid,good,1,a\nguest,x,1,base,bad,-1,b\nguest,x,2,lid,bad,-1,c\n")
	if s := in.Summary; s.Anonymous != 2 || s.Mentions != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestRoundedIDs(t *testing.T) {
	for _, id := range []string{"4.00638E+12", `"4,00638E+12"`, "1E+15", "1.2e+19"} {
		refuse(t, Options{SkipBad: true}, []string{"user,item,text\na,x,fine\nb," + id + ",fine\n"}, "stdin:3: item", "rounded by a spreadsheet")
	}
	load(t, Options{}, "user,item,text\n1e+05,4E12,fine\n")
}
