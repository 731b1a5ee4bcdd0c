package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// splitsOf has "." for each train review, "v" for validation and "s" for test.
func splitsOf(reviews []Review) (letters string) {
	for _, r := range reviews {
		letters += string(".vs"[r.Split])
	}
	return letters
}

// ring has each of n users review all n items, starting from their own.
func ring(n int) (reviews []Review) {
	for user := range n {
		for k := range n {
			reviews = append(reviews, Review{User: fmt.Sprint("u", user), Item: fmt.Sprint("i", (user+k)%n), Time: int64(k)})
		}
	}
	return reviews
}

func TestSharesOfEachSize(t *testing.T) {
	for n := range 200 {
		reviews, order := make([]Review, n), make([]int, n)
		for i := range order {
			order[i] = i
		}
		want := strings.Repeat(".", n-2*n/5) + strings.Repeat("v", 2*n/5-n/5) + strings.Repeat("s", n/5)
		for _, shares := range []Shares{{60, 20, 20}, {0.6, 0.2, 0.2}, {3, 1, 1}} {
			if shares.cut(reviews, order); splitsOf(reviews) != want {
				t.Fatalf("%v of %d: got %s", shares, n, splitsOf(reviews))
			}
		}
	}
}

func TestSplitByUser(t *testing.T) {
	c := &Corpus{Reviews: ring(5)}
	for i := range 5 {
		c.Reviews[20+i].Time = 9 // a tie, which the items i4, i0, i1, i2, i3 break
	}
	c.split(Shares{60, 20, 20}, nil)
	if got := splitsOf(c.Reviews); c.ByTime || got != strings.Repeat("...vs", 4)+"s...v" {
		t.Errorf("got %s, by time: %v", got, c.ByTime)
	}
	c.split(Shares{1, 0, 0}, nil)
	if got := splitsOf(c.Reviews); c.ByTime || got != strings.Repeat(".", 25) {
		t.Errorf("all for train: got %s, by time: %v", got, c.ByTime)
	}
}

func TestSplitByTimeWhereUsersWroteOne(t *testing.T) {
	content := "user,item,time,text\n"
	for i := range 10 {
		content += fmt.Sprintf("u%d,x,%d,fine\n", i, 100-i)
	}
	in := load(t, Options{}, content)
	said := strings.Join(in.Summary.Lines(), "\n")
	if got := splitsOf(in.Reviews); got != "ssvv......" || !in.ByTime || !in.Summary.ByTime || !strings.Contains(said, "all reviews by time") {
		t.Errorf("got %s, and %s", got, said)
	}
}

func TestCopiesStayTogether(t *testing.T) {
	content := "user,item,time,text\n"
	for i, r := range ring(5) {
		text := map[int]string{0: "Holds its tune!", 4: "holds  its tune", 9: "Holds its tune!", 13: "Same", 14: "Same"}[i]
		if text == "" {
			text = fmt.Sprint("text ", i)
		}
		content += fmt.Sprintf("%s,%s,%d,%s\n", r.User, r.Item, r.Time, text)
	}
	in := load(t, Options{}, content)
	if got := splitsOf(in.Reviews); got != "...v."+"...vs"+"...vv"+"...vs"+"...vs" || in.Summary.CopiesMoved != 2 {
		t.Errorf("got %s, with %d moved", got, in.Summary.CopiesMoved)
	}
}

func drawReviews(t *rapid.T) []Review {
	review := rapid.Custom(func(t *rapid.T) Review {
		id := rapid.StringOfN(rapid.RuneFrom([]rune("abcdefgh")), 1, 1, 1)
		return Review{User: id.Draw(t, "user"), Item: id.Draw(t, "item"), Time: rapid.Int64Range(0, 9).Draw(t, "time")}
	})
	size := rapid.IntRange(1, 25).Draw(t, "size")
	return rapid.SliceOfNDistinct(review, size, 40, func(r Review) string { return r.User + r.Item }).Draw(t, "reviews")
}

// The split follows from users, items, times and texts: not from ratings, nor from
// the order of the rows. One user's text is in one split.
func TestSplitProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		splits := func(reviews []Review) map[string]Split {
			fingerprints, of, ofText := []uint64{}, map[string]Split{}, map[string]Split{}
			for i, r := range reviews {
				reviews[i].Rating, fingerprints = rapid.Float64Range(1, 5).Draw(t, "rating"), append(fingerprints, uint64(r.Item[0]%6))
			}
			(&Corpus{Reviews: reviews}).split(Shares{60, 20, 20}, fingerprints)
			for i, r := range reviews {
				text := fmt.Sprint(r.User, fingerprints[i])
				if other, ok := ofText[text]; ok && other != r.Split {
					t.Fatalf("text %s is in %v and %v", text, other, r.Split)
				}
				of[r.User+r.Item], ofText[text] = r.Split, r.Split
			}
			return of
		}
		reviews := drawReviews(t)
		if a, b := splits(rapid.Permutation(reviews).Draw(t, "order")), splits(reviews); !maps.Equal(a, b) {
			t.Fatalf("%v, but then %v", a, b)
		}
	})
}

func TestCoreAgainstRepeatedDropping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reviews, k := drawReviews(t), rapid.IntRange(1, 4).Draw(t, "k")
		want := slices.Clone(reviews)
		for range reviews {
			users, items := map[string]int{}, map[string]int{}
			for _, r := range want {
				users[r.User]++
				items[r.Item]++
			}
			want = slices.DeleteFunc(want, func(r Review) bool { return users[r.User] < k || items[r.Item] < k })
		}
		if got := keepMarked(reviews, kCore(reviews, k)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestMinReviews(t *testing.T) {
	raw, profile := "user,item,text\n", "user,item,aspect,opinion,sentiment,sentence\n"
	for _, pair := range strings.Fields("c,z a,x a,y c,x b,x b,y") {
		raw += fmt.Sprintf("%s,%q\n", pair, pair)
		profile += strings.Repeat(fmt.Sprintf("%s,tone,warm,1,%q\n", pair, pair), 2)
	}
	in := load(t, Options{MinReviews: 2}, raw)
	if got := strings.Join(textsOf(t, in), " "); got != "a,x a,y b,x b,y" || in.Summary.Dropped.Sparse != 2 || in.Summary.Users != 2 {
		t.Errorf("got %s, %+v", got, in.Summary)
	}
	in = load(t, Options{MinReviews: 2}, profile)
	for _, m := range in.Mentions {
		if r := in.Reviews[m.Review]; m.Text != r.User+","+r.Item || in.Summary.Dropped.Sparse != 4 {
			t.Errorf("%q is of %v, and the summary is %+v", m.Text, r, in.Summary)
		}
	}
}
