package baseline

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

func reviewTexts(c *corpus.Corpus) []string {
	texts := make([]string, len(c.Reviews))
	for _, m := range c.Mentions {
		texts[m.Review] += m.Text + ". "
	}
	return texts
}

func profileOf(c *corpus.Corpus) Method {
	return NewLibrary(c).Profile(c, reviewTexts(c), NewVectoriser(c, reviewTexts(c)))
}

func TestVectoriserWeighsByTrainAlone(t *testing.T) {
	c := &corpus.Corpus{Reviews: []corpus.Review{{}, {}, {}, {Split: corpus.Test}}}
	v := NewVectoriser(c, []string{"The zip, the zip", "the strap", "the 2 straps", "zip secret"})
	zip, secret := math.Log(4.0/2), math.Log(4.0/1)
	want := 2 * zip / math.Hypot(2*zip, secret)
	if got := tfidf.Cosine(v.Vector("the ZIP"), v.Vector("Zip-zip: the secret")); math.Abs(got-want) > 1e-12 || v.Vector("the") != nil {
		t.Errorf("got %v, want %v; a word of every review has the vector %v", got, want, v.Vector("the"))
	}
}

// TestProfileAgainstItsDefinition scores each whole text against each review, with no running sums.
func TestProfileAgainstItsDefinition(t *testing.T) {
	for seed := range uint64(10) {
		c := randomCorpus(seed, 12)
		texts, l, explain := reviewTexts(c), NewLibrary(c), profileOf(c)
		v, request := NewVectoriser(c, texts), Request{User: c.Reviews[3*seed].User, Item: "i1", Length: 3}
		score := func(sentences []string) float64 {
			var sums, counts [2]float64
			for r, review := range c.Reviews {
				for k, owns := range []bool{review.Item == request.Item, review.User == request.User} {
					if owns && review.Split == corpus.Train {
						sums[k], counts[k] = sums[k]+tfidf.Cosine(v.Vector(strings.Join(sentences, " ")), v.Vector(texts[r])), counts[k]+1
					}
				}
			}
			return sums[0]/counts[0] + 0.5*sums[1]/max(1, counts[1])
		}
		var want, got []string
		for range request.Length {
			best, highest := "", -1.0
			for _, s := range l.items[request.Item].sentences {
				if with := score(append(want, s.Text)); len(strings.Fields(s.Text)) >= 4 && !slices.Contains(want, s.Text) && with > highest+1e-12 {
					best, highest = s.Text, with
				}
			}
			want = append(want, best)
		}
		for _, s := range explain(request) {
			got = append(got, s.Text)
		}
		if len(got) != len(want) || math.Abs(score(got)-score(want)) > 1e-9 {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}
