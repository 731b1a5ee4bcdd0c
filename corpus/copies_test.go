package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCopiesCountOnce(t *testing.T) {
	const text = "The lid seals well and my tea was still hot after a long day outside"
	for name, c := range map[string]struct {
		item, text     string
		rating, copies int
	}{
		"the same":          {"x", text, 1, 1},
		"case and marks":    {"x", strings.ToUpper(text) + "!!", 5, 1},
		"two words changed": {"x", strings.NewReplacer("tea", "coffee", "long", "whole").Replace(text), 4, 1},
		"words added":       {"x", "Wow! " + text + ". Thanks from Jo", 5, 1},
		"another verdict":   {"x", strings.Replace(text, "still", "not", 1), 1, 0},
		"the same start":    {"x", "The lid seals well and it fits into the side pocket of my small bag", 5, 0},
		"another item":      {"y", text, 5, 0},
	} {
		in := load(t, Options{}, fmt.Sprintf("user,item,rating,time,text\nb,%s,%d,2,%s\na,x,5,1,%s\nc,x,5,3,Great price for a flask.\nd,x,5,4,Great price for a flask.\n", c.item, c.rating, c.text, text))
		if s := in.Summary; s.Dropped.Copies != c.copies || s.Reviews != 4-c.copies || in.Reviews[1-c.copies].User != "a" {
			t.Errorf("%s: got %v, %+v", name, in.Reviews, s.Dropped)
		}
	}
}

// crowdedItem returns n random reviews of one item, and then a near copy of every tenth.
func crowdedItem(n int) string {
	random := rand.New(rand.NewPCG(1, 1))
	zipf, texts := rand.NewZipf(random, 1.2, 2, 5000), make([][]string, n)
	for i := range texts {
		for range 20 + random.IntN(100) {
			texts[i] = append(texts[i], fmt.Sprint("w", zipf.Uint64()))
		}
	}
	for i := 0; i < n; i += 10 {
		text := slices.Clone(texts[i])
		for range len(text) / 15 {
			text[random.IntN(len(text))] = "changed"
		}
		texts = append(texts, text)
	}
	var rows strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&rows, "u%d,x,%s\n", i, strings.Join(text, " "))
	}
	return "user,item,text\n" + rows.String()
}

func TestNearCopiesInACrowd(t *testing.T) {
	in := load(t, Options{}, crowdedItem(5000))
	if copies := in.Summary.Dropped.Copies; copies < 495 || in.Reviews[4999].User != "u4999" {
		t.Errorf("dropped %d of 500 near copies, and the last original is by %s", copies, in.Reviews[4999].User)
	}
}

func BenchmarkCopies(b *testing.B) {
	for _, n := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			content, found := crowdedItem(n), 0
			for b.Loop() {
				found = load(b, Options{}, content).Summary.Dropped.Copies
			}
			b.ReportMetric(float64(found)/float64(n/10), "recall")
		})
	}
}
