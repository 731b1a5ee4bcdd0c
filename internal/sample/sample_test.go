package sample

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T) []review {
	t.Helper()
	var reviews []review
	for decoder := json.NewDecoder(Reviews()); decoder.More(); {
		var r review
		if err := decoder.Decode(&r); err != nil {
			t.Fatal(err)
		}
		reviews = append(reviews, r)
	}
	return reviews
}

func TestReviewsAreRepeatable(t *testing.T) {
	if !reflect.DeepEqual(read(t), compose()) {
		t.Error("two runs of the generator differ")
	}
}

func TestReviewsAreWellFormed(t *testing.T) {
	prose := regexp.MustCompile(`^([A-Z][\w ,'-]+\. ?){3,5}$`)
	slip := regexp.MustCompile(`  | [,.]| a [aeio]| a un| an [^aeiouh]| an use`)
	users, items, pairs := map[string]int{}, map[string]int{}, map[[2]string]bool{}
	for _, r := range read(t) {
		if !prose.MatchString(r.Text) || slip.MatchString(r.Text) || r.Rating < 1 || r.Rating > 5 || r.Time <= firstDay {
			t.Errorf("malformed review %+v", r)
		}
		if pairs[[2]string{r.User, r.Item}] {
			t.Errorf("%s reviews %s twice", r.User, r.Item)
		}
		pairs[[2]string{r.User, r.Item}] = true
		users[r.User]++
		items[r.Item]++
	}
	if len(users) != 40 || len(items) != 12 || items[Item] < 25 {
		t.Errorf("%d users and items %v, want 40 and 12, with %s much reviewed", len(users), items, Item)
	}
	for user, n := range users {
		if n < 5 || n > 10 {
			t.Errorf("%s wrote %d reviews, want 5 to 10", user, n)
		}
	}
}

func TestDemoUsersDiffer(t *testing.T) {
	texts := map[string]string{}
	for _, r := range read(t) {
		texts[r.User] += r.Text
		if r.Item == Item && (r.User == Hiker || r.User == Commuter) {
			t.Errorf("%s has reviewed %s", r.User, Item)
		}
	}
	for _, c := range []struct{ aspect, keen, other string }{
		{"straps", Hiker, Commuter}, {"padding", Hiker, Commuter}, {"fabric", Hiker, Commuter},
		{"pockets", Commuter, Hiker}, {"zipper", Commuter, Hiker}, {"price", Commuter, Hiker},
	} {
		keen, other := strings.Count(texts[c.keen], c.aspect), strings.Count(texts[c.other], c.aspect)
		if keen <= 2*other {
			t.Errorf("%s: %d mentions by %s, %d by %s", c.aspect, keen, c.keen, other, c.other)
		}
	}
}
