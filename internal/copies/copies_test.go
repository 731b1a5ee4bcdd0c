package copies

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSketchAgainstSetsOfBigrams(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a lid is hot été 12")), 2, sketchSize/2)
	rapid.Check(t, func(t *rapid.T) {
		var sketches [2]sketch
		in, shared := map[[2]string]int{}, 0
		for side := range sketches {
			text := words.Draw(t, "text")
			sketches[side], _ = newSketch([]byte(strings.Join(text, ", ")))
			for i := range len(text) - 1 {
				in[[2]string(text[i:])] |= 1 << side
			}
		}
		for _, sides := range in {
			shared += sides / 3
		}
		if got, want := sketches[0].similarity(sketches[1]), float64(shared)/float64(len(in)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSmallestAgainstSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hashes := rapid.SliceOfN(rapid.Uint32(), rapid.IntRange(0, 3*sketchSize).Draw(t, "least"), -1).Draw(t, "hashes")
		want := slices.Compact(slices.Sorted(slices.Values(hashes)))
		if got := smallest(hashes); !slices.Equal(got, want[:min(len(want), sketchSize)]) {
			t.Fatalf("got %v of %v", got, want)
		}
	})
}
