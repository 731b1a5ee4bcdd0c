package cornac

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

var cleanData = map[string]string{
	"ratings": "u,a,5,40\nu,b,4,10\nu,c,3,20\nu,d,2,30\nu,held,1,50\n",
	"tuples":  "u,b,Size:big:1,lid:a:b:-2.0,lid:red:0\nu,held,size:bad:-1\nv,a,size:good:1\n",
	"triples": "user,item,aspect,positive\nu,held,size,0\n",
}

func readData(t *testing.T, changes map[string]string) (*corpus.Corpus, []string, error) {
	dir := folderWith(t, cleanData, changes)
	return ReadData(t.Context(), Files{Ratings: filepath.Join(dir, "ratings"), Tuples: filepath.Join(dir, "tuples"), Triples: filepath.Join(dir, "triples")})
}

func TestReadDataLearnsNothingOfTestPairs(t *testing.T) {
	review := func(item string, rating float64, time int64, split corpus.Split) corpus.Review {
		return corpus.Review{User: "u", Item: item, Rating: rating, Rated: true, Time: time, Split: split}
	}
	want := &corpus.Corpus{
		Reviews: []corpus.Review{
			review("a", 5, 40, corpus.Validation), review("b", 4, 10, corpus.Train), review("c", 3, 20, corpus.Train),
			review("d", 2, 30, corpus.Train), review("held", 1, 50, corpus.Test),
		},
		Mentions: []corpus.Mention{
			{Review: 4, Aspect: "size", Polarity: -1}, {Review: 1, Aspect: "size", Opinion: "big", Polarity: 1},
			{Review: 1, Aspect: "lid", Opinion: "a:b", Polarity: -1}, {Review: 1, Aspect: "lid", Opinion: "red"},
		},
	}
	for _, ratings := range []string{
		cleanData["ratings"],
		strings.ReplaceAll(cleanData["ratings"], ",", "\t"),
		"\ufeffToys;;;\r\nUser;Item;Rating;Time\r\n;;;\r\n" + strings.NewReplacer(",", ";", "u", `"u"`, "\n", ";\r\n").Replace(cleanData["ratings"]),
	} {
		got, notices, err := readData(t, map[string]string{"ratings": ratings})
		if err != nil || !reflect.DeepEqual(got, want) || len(notices) != 3+strings.Count(ratings, "Toys") {
			t.Errorf("%q gave %+v, %q and %v", ratings, got, notices, err)
		}
	}
}

func TestReadDataRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"ratings", "u,a,5\nu,b,five\n", `ratings:2: rating "five" is not a number`},
		{"ratings", "u,a\n", "ratings:1: 2 values"},
		{"ratings", "user,item,timestamp,rating\nu,a,99,5\n", "must be in the order"},
		{"ratings", "\n", "ratings has no rows"},
		{"tuples", "u,a,size:1\n", `tuples:1: "size:1" is not aspect:opinion:polarity`},
		{"tuples", "u,held,size:big:1\n", "no tuples for the train pairs"},
		{"triples", "user,item,aspect,positive\nu,held,size,2\n", `triples:2: positive "2" is not 1 or 0`},
	} {
		if _, _, err := readData(t, map[string]string{c[0]: c[1]}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}
