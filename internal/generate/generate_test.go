package generate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

var (
	shopAspects  = []string{"zip", "strap", "rain_cover", "lining"}
	shopOpinions = []string{"sturdy", "flimsy", "soft", "heavy"}
)

// shop returns reviews in which item i is always called shopOpinions[i]. Of each
// ten users, one's reviews are in validation and one's in test.
func shop() *corpus.Corpus {
	c, random := &corpus.Corpus{}, rand.New(rand.NewPCG(1, 0))
	for user := range 50 {
		for item, opinion := range shopOpinions {
			aspect := shopAspects[random.IntN(len(shopAspects))]
			text := fmt.Sprintf("%s %s isn't bad, and %s.", []string{"The", "Its", "This"}[random.IntN(3)], corpus.Spoken(aspect), opinion)
			c.Mentions = append(c.Mentions, corpus.Mention{Review: len(c.Reviews), Text: text, Aspect: aspect, Opinion: opinion})
			c.Reviews = append(c.Reviews, corpus.Review{
				User: fmt.Sprint("u", user), Item: fmt.Sprint("i", item), Rating: float64(2 + item), Rated: true, Split: corpus.Split(max(0, user%10-7)),
			})
		}
	}
	return c
}

func small(kind Kind) Settings {
	s := Tuned(kind)
	s.Embedding, s.Hidden, s.Epochs, s.Batch, s.Rate, s.MinTokens = 16, 16, 10, 16, 0.03, 3
	return s
}

func trained(tb testing.TB, c *corpus.Corpus, s Settings) *Generator {
	tb.Helper()
	g, err := Train(tb.Context(), c, s, 1, nil)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = g.Close() })
	return g
}

func write(t *testing.T, g *Generator, requests ...Request) [][]string {
	t.Helper()
	texts, err := g.Write(t.Context(), requests)
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestGeneratorsFollowTheirPrompts(t *testing.T) {
	unconditioned := trained(t, shop(), small(Unconditioned)).Summary.Perplexity
	for kind, want := range map[Kind]string{Att2Seq: " isn't bad, and flimsy.", ExpansionNet: " rain cover isn't bad, and flimsy.", APRef2Seq: " rain cover isn't bad, and flimsy."} {
		g := trained(t, shop(), small(kind))
		if p := g.Summary.Perplexity; !(p >= 1 && p < 0.95*unconditioned) {
			t.Errorf("%s has the perplexity %v, and no conditioning %v", kind, p, unconditioned)
		}
		texts := write(t, g, Request{"u1", "i1", []string{"rain_cover"}}, Request{}, Request{"new", "new", []string{"", "unheard of", "zip", "zip"}})
		if len(texts[0]) != 1 || !strings.HasSuffix(texts[0][0], want) || len(texts[1]) != 0 {
			t.Errorf("%s wrote %q, want one that ends in %q, and none", kind, texts[:2], want)
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(texts[2]))); len(distinct) != 4 || distinct[0] == "" {
			t.Errorf("%s wrote %q, want four different sentences", kind, texts[2])
		}
	}
}

func TestHeldOutReviewsTeachNothing(t *testing.T) {
	changed := shop()
	for i := range changed.Mentions {
		if m := &changed.Mentions[i]; changed.Reviews[m.Review].Split != corpus.Train {
			m.Text, m.Aspect, changed.Reviews[m.Review].Rating = "A secret buckle.", "buckle", 1
		}
	}
	for _, kind := range []Kind{Att2Seq, APRef2Seq} {
		s := small(kind)
		s.Epochs = 1 // so that validation has no epoch to choose
		learnt := func(c *corpus.Corpus) []any {
			g := trained(t, c, s)
			plan := g.Plan("u8", "i0", 3)
			return []any{g.network.table.Data, plan, g.data.prompt("u8", "i0", "zip", noReview), write(t, g, Request{"u8", "i0", plan})}
		}
		if !reflect.DeepEqual(learnt(shop()), learnt(changed)) {
			t.Errorf("%s depends on more than the seed and the train reviews", kind)
		}
	}
}

func TestReferencesLeaveOutTheAnswer(t *testing.T) {
	h := newHistory(&corpus.Corpus{
		Reviews: []corpus.Review{{User: "u", Item: "a"}, {Item: "a"}, {User: "v", Item: "a"}},
		Mentions: []corpus.Mention{
			{Text: "own", Aspect: "zip"}, {Review: 1, Text: "other", Aspect: "strap"}, {Review: 2, Text: "both", Aspect: "zip"}, {Review: 2, Text: "both", Aspect: "clip"},
		},
	})
	records := h.records("", "a")
	if got := h.references(records[1], "zip", 0, 5); !slices.Equal(got, []string{"both", "other"}) || records[0].mentions != nil {
		t.Errorf("the item has %q, and the anonymous user %v", got, records[0].mentions)
	}
	if got := h.aspects("v", "a"); !slices.Equal(got, []string{"zip", "clip", "strap"}) {
		t.Errorf("the aspects are ranked %q", got)
	}
}

// The search carries the decoder's state from token to token, where training reads whole sentences.
func TestTheSearchAgreesWithTheLoss(t *testing.T) {
	s := small(APRef2Seq)
	s.Epochs = 2
	g := trained(t, shop(), s)
	var searches []*search
	for _, e := range g.data.validation[:5] {
		searches = append(searches, &search{prompt: e.prompt})
	}
	if err := g.decode(t.Context(), searches); err != nil {
		t.Fatal(err)
	}
	for _, s := range searches {
		loss, err := g.network.run(g.network.loss, []example{{s.prompt, s.best.tokens[1:]}}, nil)
		if err != nil || math.Abs(loss+s.best.logProbability) > 1e-3 {
			t.Errorf("%q has the loss %v and the log probability %v (%v)", g.data.vocabulary.text(s.best.tokens), loss, s.best.logProbability, err)
		}
	}
}

func TestALargeCorpusIsSampled(t *testing.T) {
	c := &corpus.Corpus{Reviews: []corpus.Review{{}}, Mentions: slices.Repeat([]corpus.Mention{{Text: "Fine", Aspect: "zip"}}, maxTrain+7)}
	if d := newDataset(c, Tuned(Att2Seq)); len(d.train) != maxTrain || d.leftOut != 7 {
		t.Errorf("%d sentences are kept, and %d left out", len(d.train), d.leftOut)
	}
}

func TestTrainingSaysWhyItStops(t *testing.T) {
	if _, err := Train(t.Context(), &corpus.Corpus{}, Tuned(Att2Seq), 1, nil); err == nil || !strings.Contains(err.Error(), "no train review") {
		t.Errorf("an empty corpus gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, shop(), Tuned(Att2Seq), 1, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gives %v", err)
	}
}
