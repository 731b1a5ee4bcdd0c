package prior

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/encode"
)

const testOpinions = 6

func testVocabulary(t *testing.T, words int) *encode.Vocabulary {
	t.Helper()
	v := &encode.Vocabulary{Polarity: []int8{1, 1, 1, -1, -1, 0}, Aspects: []string{"", "a", "b"}, Context: encode.ASC2V, Window: 3}
	for i := range words {
		v.Words = append(v.Words, fmt.Sprint(i))
	}
	if err := v.Index(); err != nil {
		t.Fatal(err)
	}
	return v
}

func randomSentences(random *rand.Rand, n, words int) []encode.Sentence {
	all := make([]encode.Sentence, n)
	for i := range all {
		s := encode.Sentence{Tokens: make([]int32, 3+random.IntN(5)), Aspect: 1 + random.Int32N(2), Sentiment: 0.5}
		for at := range s.Tokens {
			s.Tokens[at] = random.Int32N(int32(words))
		}
		s.Slot = random.IntN(len(s.Tokens))
		s.Tokens[s.Slot] = 1 + random.Int32N(testOpinions)
		all[i] = s
	}
	return all
}

func counted(t *testing.T, v *encode.Vocabulary, sentences []encode.Sentence) *Model {
	t.Helper()
	m, err := Count(v, sentences)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestLiftsMatchCountingByHand(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	train := randomSentences(random, 200, 12)
	m, own := counted(t, testVocabulary(t, 12), train), train[:20]
	near := func(s encode.Sentence, at int) int32 {
		if at < 0 || at >= len(s.Tokens) {
			return -1
		}
		return s.Tokens[at]
	}
	for _, asked := range randomSentences(random, 30, 12) {
		beside := func(offsets ...int) func(encode.Sentence, int) bool {
			return func(s encode.Sentence, at int) bool {
				return !slices.ContainsFunc(offsets, func(by int) bool { return near(s, at+by) != near(asked, asked.Slot+by) })
			}
		}
		ofAspect := func(s encode.Sentence, at int) bool { return at == s.Slot && s.Aspect == asked.Aspect }
		for feature, c := range map[int]struct {
			among  []encode.Sentence
			counts func(encode.Sentence, int) bool
			shares []float32
		}{
			firstShared: {train, ofAspect, m.opinionShares}, firstShared + 1: {train, beside(1), m.wordShares}, firstShared + 2: {train, beside(-1), m.wordShares},
			firstShared + 3: {train, beside(1, 2), m.wordShares}, firstShared + 4: {train, beside(-1, -2), m.wordShares},
			firstUser: {own, ofAspect, m.opinionShares}, firstUser + 1: {own, beside(), m.wordShares}, firstUser + 2: {own, beside(1), m.wordShares},
			firstItem: {nil, ofAspect, m.opinionShares},
		} {
			var seen [testOpinions]float64
			var total float64
			for _, s := range c.among {
				for at, word := range s.Tokens {
					if 1 <= word && word <= testOpinions && c.counts(s, at) {
						seen[word-1], total = seen[word-1]+1, total+1
					}
				}
			}
			m.Alone = Weights{}
			m.Alone[feature] = 1
			got := slices.Repeat([]float32{99}, testOpinions)
			m.ScoreAlone(got, &Query{Sentence: asked, User: m.History(own)})
			for k, n := range seen {
				if want := math.Log1p(n / ((10 + 0.3*total) * float64(c.shares[k]))); math.Abs(float64(got[k])-want) > 1e-5 {
					t.Fatalf("feature %d of opinion %d is %v, want %v", feature, k, got[k], want)
				}
			}
		}
	}
}

func TestTheSlotIsNotRead(t *testing.T) {
	train := randomSentences(rand.New(rand.NewPCG(1, 2)), 100, 12)
	m := counted(t, testVocabulary(t, 12), train)
	m.Combined[repeatFeature], m.Combined[nearFeature] = 1, 1
	scores := func(word int32) []float32 {
		s := make([]float32, testOpinions)
		m.Combine(s, &Query{encode.Sentence{Tokens: []int32{8, word, 2}, Slot: 1, Aspect: 1}, m.History(train), m.History(train)})
		return s
	}
	if hidden, shown := scores(encode.Unknown), scores(3); !slices.Equal(hidden, shown) {
		t.Errorf("the scores are %v, but %v with the answer in the slot", hidden, shown)
	}
}

func TestFitFindsTheWeightsThatMadeTheCases(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := counted(t, testVocabulary(t, 12), randomSentences(random, 300, 12))
	var truth Weights
	truth[networkFeature], truth[firstProperty+2], truth[repeatFeature] = 1.4, 0.6, -1
	var examples []Example
	for _, s := range randomSentences(random, 6000, 12) {
		c := Example{Query{Sentence: s}, make([]float32, testOpinions)}
		for k := range c.Network {
			c.Network[k] = float32(random.NormFloat64())
		}
		scores := slices.Clone(c.Network)
		m.score(scores, m.lifts(&c.Query), &truth)
		for k := range scores { // the largest after Gumbel noise is a draw from the softmax
			scores[k] -= float32(math.Log(random.ExpFloat64()))
		}
		s.Tokens[s.Slot] = int32(1 + slices.Index(scores, slices.Max(scores)))
		examples = append(examples, c)
	}
	if err := m.Fit(t.Context(), examples, random); err != nil {
		t.Fatal(err)
	}
	for _, f := range []int{networkFeature, firstProperty + 2, repeatFeature} {
		if math.Abs(float64(m.Combined[f]-truth[f])) > 0.15 {
			t.Errorf("weight %d is %v, want %v", f, m.Combined[f], truth[f])
		}
	}
	if m.Alone[networkFeature] != 0 {
		t.Error("the priors alone listen to the network")
	}
}

func TestSteeringFollowsTheNetworksPolarity(t *testing.T) {
	m := counted(t, testVocabulary(t, 12), randomSentences(rand.New(rand.NewPCG(1, 2)), 100, 12))
	m.Combined = Weights{networkFeature: 1}
	for _, c := range []struct{ sentiment, complaint, want float32 }{{0.9, 1, 1}, {-1, 1, 1 + steerGain}, {-0.5, -1, -1 - steerGain/2}} {
		scores := []float32{0, -99, -99, c.complaint, -99, 0}
		m.Combine(scores, &Query{Sentence: encode.Sentence{Tokens: []int32{0}, Sentiment: c.sentiment}})
		if got := scores[3] - scores[0]; math.Abs(float64(got-c.want)) > 1e-4 {
			t.Errorf("%+v: the complaint leads by %v", c, got)
		}
	}
}

func TestAModelStopsGrowingAndIsChecked(t *testing.T) {
	v := testVocabulary(t, 3000)
	m := counted(t, v, randomSentences(rand.New(rand.NewPCG(1, 2)), 100000, 3000))
	if n := len(m.shared); n == 0 || n > maxEntries {
		t.Errorf("it has %d entries", n)
	}
	for name, damage := range map[string]func(*Model){
		"cut counts":      func(m *Model) { m.Counts = []byte{1, 2} },
		"foreign opinion": func(m *Model) { m.Counts = []byte{1, testOpinions, 1} },
		"too few":         func(m *Model) { m.AsOpinion = m.AsOpinion[1:] },
	} {
		damaged := *m
		if damage(&damaged); damaged.Index(v) == nil {
			t.Errorf("%s passed", name)
		}
	}
}
