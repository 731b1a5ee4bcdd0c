package train

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/models"
)

// synthetic describes a synthetic category. An opinion is named "o", its aspect's
// number modulo 4, its polarity's sign, and a number that the word before it gives
// away. So a network can learn each part from a different input.
type synthetic struct {
	mentions, words, aspects, variants int
	// filler is the most words of no meaning on each side.
	filler int
}

func (m synthetic) corpus(seed uint64) *corpus.Corpus {
	random := rand.New(rand.NewPCG(seed, 0))
	zipf := rand.NewZipf(random, 1.1, 2, uint64(m.words))
	filler := func() (text string) {
		for range random.IntN(m.filler + 1) {
			text += fmt.Sprint("w", zipf.Uint64(), " ")
		}
		return text
	}
	c := new(corpus.Corpus)
	for i := range m.mentions {
		split := [...]corpus.Split{corpus.Train, corpus.Train, corpus.Train, corpus.Validation, corpus.Test}[i%5]
		c.Reviews = append(c.Reviews, corpus.Review{User: fmt.Sprint("u", i/15), Item: fmt.Sprint("i", i%7), Split: split})
		aspect, variant, polarity := random.IntN(m.aspects), random.IntN(m.variants), int8(1)
		if random.IntN(4) == 0 {
			polarity = -1
		}
		before, opinion := fmt.Sprint(filler(), "cue", variant, " "), fmt.Sprintf("o%d%c%d", aspect%4, "n p"[1+polarity], variant)
		c.Mentions = append(c.Mentions, corpus.Mention{
			Review: i, Text: strings.TrimSpace(before + opinion + " " + filler()), Aspect: fmt.Sprint("a", aspect), Opinion: opinion,
			OpinionSpan: corpus.Span{Start: len(before), End: len(before) + len(opinion)}, Polarity: polarity,
		})
	}
	return c
}

var smallCategory = synthetic{mentions: 900, words: 50, aspects: 4, variants: 3, filler: 3}

func fairlyPleased(_, _, _ string) (z, signed float32) { return 4, 0.5 }

// musicProfile returns the real profile with its default sentiment model.
func musicProfile(tb testing.TB) (*corpus.Corpus, sentimentFunc) {
	tb.Helper()
	in, err := corpus.Load(tb.Context(), []string{realdata.Path(tb, "music/profile.csv.gz")}, corpus.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	defer in.Close()
	fitted, err := models.Fit(tb.Context(), &in.Corpus, models.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return &in.Corpus, fitted.Z
}

func openRanker(tb testing.TB, files NetworkFiles, threads int) *infer.Ranker {
	tb.Helper()
	ranker, err := infer.Open(files.ONNX, files.Vocabulary, infer.Options{Threads: threads})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = ranker.Close() })
	return ranker
}

// queriesOf asks for the opinions of some mentions of c, with the train histories
// of their users and items.
func queriesOf(ranker *infer.Ranker, c *corpus.Corpus, mentions []corpus.Mention, sentiment sentimentFunc) (queries []infer.Query, opinions []string) {
	userHistory, itemHistory := ranker.Histories(c.Only(corpus.Train))
	for _, m := range mentions {
		r := c.Reviews[m.Review]
		q := infer.Query{Text: m.Text, Slot: m.OpinionSpan, Aspect: m.Aspect, User: userHistory(r.User), Item: itemHistory(r.Item)}
		q.Z, q.Sentiment = sentiment(r.User, r.Item, m.Aspect)
		queries, opinions = append(queries, q), append(opinions, m.Opinion)
	}
	return queries, opinions
}
