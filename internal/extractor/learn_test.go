package extractor

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// sample is a corpus under construction.
type sample []Review

func (s *sample) add(times int, r corpus.Review, text string) {
	*s = append(*s, slices.Repeat([]Review{{Review: r, Text: text}}, times)...)
}

// learn returns the extractor of s, from a Learnt that was saved and read again.
func (s sample) learn(t *testing.T, custom lexicon.Custom) *Extractor {
	t.Helper()
	_, counts := New(Learnt{Custom: custom}).Parse(s)
	var learnt Learnt
	saved, err := json.Marshal(counts.Learn(custom))
	if err = errors.Join(err, json.Unmarshal(saved, &learnt)); err != nil {
		t.Fatal(err)
	}
	return New(learnt)
}

// polarities returns the summed praise and the summed complaints of each review of s.
func (s sample) polarities() (praise, complaints []int) {
	parsed, counts := New(Learnt{}).Parse(s)
	e := New(counts.Learn(lexicon.Custom{}))
	praise, complaints = make([]int, len(s)), make([]int, len(s))
	for i := range parsed {
		for _, m := range e.Resolve(parsed[i]) {
			praise[i] += max(0, int(m.Polarity))
			complaints[i] += max(0, -int(m.Polarity))
		}
	}
	return praise, complaints
}

func rated(rating float64, split corpus.Split) corpus.Review {
	return corpus.Review{Rating: rating, Rated: true, Split: split}
}

func TestTrainRatingsDecideRelativeAdjectives(t *testing.T) {
	const text = "The skillet is heavy; the lid is heavy; the sleeve is long; the hose is long."
	const unlearnt = "skillet heavy-, lid heavy-, sleeve long+, hose long+"
	for _, c := range []struct {
		low, high float64
		split     corpus.Split
		want      string
	}{
		{1, 5, corpus.Train, "skillet heavy+, lid heavy-, sleeve long-, hose long+"},
		{-40, 0.5, corpus.Train, "skillet heavy+, lid heavy-, sleeve long-, hose long+"},
		{3, 3, corpus.Train, unlearnt},
		{1, 5, corpus.Validation, unlearnt},
		{1, 5, corpus.Test, unlearnt},
	} {
		var s sample
		s.add(20, rated(c.high, corpus.Train), "The finish is great.")
		s.add(20, rated(c.low, corpus.Train), "The finish is awful.")
		s.add(10, rated(c.high, c.split), "The skillet is heavy. The hose is long.")
		s.add(10, rated(c.low, c.split), "The lid is heavy. The sleeve is long.")
		if got := brief(s.learn(t, lexicon.Custom{}).Mentions(text)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestCorpusDecidesAspects(t *testing.T) {
	var s sample
	s.add(2000, corpus.Review{}, "The spout is great and the steel lid is sturdy.")
	s.add(100, corpus.Review{}, "This kettle is great. I think Acme is great.")
	s.add(1, corpus.Review{}, "The gasket is bad. The side spout is bad. The rivet is bad.")
	e := s.learn(t, lexicon.Custom{Aspects: []string{"rivet"}})
	for text, want := range map[string]string{
		"The steel lid is bad.":  "steel_lid bad-",
		"The side spout is bad.": "spout bad-",
		"The gasket is bad.":     "",
		"The rivet is bad.":      "rivet bad-",
		"The kettle is ugly.":    "? ugly-",
		"Acme is great.":         "? great+",
	} {
		if got := brief(e.Mentions(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// carried returns a value as it arrives at another worker.
func carried[T any](t *rapid.T, value T) (arrived T) {
	var wire bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&wire).Encode(value), gob.NewDecoder(&wire).Decode(&arrived)); err != nil {
		t.Fatal(err)
	}
	return arrived
}

func TestShardsMergeInAnyOrderAndGrouping(t *testing.T) {
	review := rapid.Custom(func(t *rapid.T) Review {
		r := rated(float64(rapid.IntRange(1, 5).Draw(t, "rating")), corpus.Split(rapid.IntRange(0, 1).Draw(t, "split")))
		r.Item = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "item")
		return Review{Review: r, Repost: rapid.IntRange(0, 9).Draw(t, "repost") == 9, Text: rapid.SampledFrom([]string{
			"This kettle is great.", "The lid is heavy.", "The lid is not heavy, but I love my Acme.", "The lid is heavier.", "It has a long hose. Awful spout.", "",
		}).Draw(t, "text")}
	})
	e := New(Learnt{})
	rapid.Check(t, func(t *rapid.T) {
		shards := rapid.SliceOfN(rapid.SliceOfN(review, 0, 30), 1, 6).Draw(t, "shards")
		whole, want := e.Parse(slices.Concat(shards...))
		var parsed []Parsed
		var parts []*Counts
		for _, shard := range shards {
			p, counts := e.Parse(shard)
			parsed, parts = append(parsed, carried(t, p)...), append(parts, carried(t, counts))
		}
		for ; len(parts) > 1; parts = parts[1:] {
			parts = rapid.Permutation(parts).Draw(t, "order")
			parts[1].Merge(parts[0])
		}
		learnt := parts[0].Learn(lexicon.Custom{})
		if !reflect.DeepEqual(parts[0], want) || !reflect.DeepEqual(learnt, want.Learn(lexicon.Custom{})) {
			t.Fatalf("merged %+v, want %+v", parts[0], want)
		}
		for i := range whole {
			if got, want := New(learnt).Resolve(parsed[i]), New(learnt).Resolve(whole[i]); !slices.Equal(got, want) {
				t.Fatalf("review %d: got %+v, want %+v", i, got, want)
			}
		}
	})
}
