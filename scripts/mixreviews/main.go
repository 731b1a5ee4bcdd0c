// Command mixreviews writes a large file of reviews for benchmarks, as JSON
// Lines, by mixing the sentences of a real one under new ids:
//
//	go run ./scripts/mixreviews -n 1000000 reviews.json.gz > large.jsonl
//
// Each new review takes its rating and its number of sentences from a real one,
// and its sentences from any with that rating. Users and items grow in number
// with the reviews, and a few of each have many.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/english"
)

// The mean reviews of a user and of an item, which are about those of Amazon's 5-core files.
const (
	perUser = 8
	perItem = 16
)

// The reviews' times span ten years from 2010.
const (
	firstTime = 1_262_304_000
	timeSpan  = 10 * 365 * 24 * 60 * 60
)

type review struct {
	User   string  `json:"reviewerID"`
	Item   string  `json:"asin"`
	Rating float64 `json:"overall"`
	Time   int64   `json:"unixReviewTime"`
	Text   string  `json:"reviewText"`
}

func main() {
	n := flag.Int("n", 100_000, "how many reviews to write")
	seed := flag.Uint64("seed", 1, "the seed of everything random")
	flag.Parse()
	if flag.NArg() == 0 || *n < 1 {
		fmt.Fprintln(os.Stderr, "usage: mixreviews [-n N] [-seed N] REVIEWS... > large.jsonl")
		os.Exit(2)
	}
	if err := mix(context.Background(), os.Stdout, flag.Args(), *n, *seed); err != nil {
		fmt.Fprintln(os.Stderr, "mixreviews:", err)
		os.Exit(1)
	}
}

func mix(ctx context.Context, w io.Writer, paths []string, n int, seed uint64) error {
	in, err := corpus.Load(ctx, paths, corpus.Options{})
	if err != nil {
		return err
	}
	defer in.Close()
	if in.Profile {
		return errors.New("the input is a profile; give raw reviews")
	}
	lengths, pools := make([]int, len(in.Reviews)), map[float64][]string{}
	err = in.Texts(ctx, func(i int, text string) error {
		rating := in.Reviews[i].Rating
		for _, s := range english.Sentences(text) {
			pools[rating] = append(pools[rating], s.Span.Of(text))
			lengths[i]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(pools) == 0 {
		return errors.New("the input has no sentences")
	}
	random := rand.New(rand.NewPCG(seed, 0))
	skewed := func(count int) int { return int(float64(count) * random.Float64() * random.Float64()) }
	out, used := bufio.NewWriter(w), make(map[[2]int]bool, n)
	encoder := json.NewEncoder(out)
	for len(used) < n {
		// The added 100 leave room for n distinct pairs when n is small.
		pair, model := [2]int{skewed(n/perUser + 100), skewed(n/perItem + 100)}, random.IntN(len(lengths))
		if used[pair] || lengths[model] == 0 {
			continue
		}
		used[pair] = true
		rating := in.Reviews[model].Rating
		sentences := make([]string, lengths[model])
		for i := range sentences {
			sentences[i] = pools[rating][random.IntN(len(pools[rating]))]
		}
		r := review{fmt.Sprint("U", pair[0]), fmt.Sprint("I", pair[1]), rating, firstTime + random.Int64N(timeSpan), strings.Join(sentences, " ")}
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	return out.Flush()
}
