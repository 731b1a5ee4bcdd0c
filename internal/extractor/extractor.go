// Package extractor finds mentions in raw reviews, in steps that can run on any number
// of workers. A shard is any slice of reviews, and how they are sharded changes nothing.
//
//	parsed, counts := New(Learnt{Custom: custom}).Parse(shard) // for each shard
//	total.Merge(counts)                                        // in any order
//	learnt := total.Learn(custom)
//	mentions := New(learnt).Resolve(parsed[i])                 // for each review
//
// With an encoder, these take the place of the last step:
//
//	New(learnt).Sample(&sample, parsed[i])                     // for each review; samples merge
//	e, err := New(learnt).Adapt(ctx, encoder, &sample)         // elsewhere: Open(e.Learnt(), encoder)
//	mentions, dropped, err := e.Extract(ctx, parsed[i])        // for each review
//
// What passes between the steps is plain data, which encoding/gob can carry, parsed reviews best as a [Shard].
// docs/extraction.md has the method.
package extractor

import (
	"hash/crc32"
	"sync"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/extractor/parse"
	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/internal/tagger"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// Review is a review with its raw text.
type Review struct {
	corpus.Review
	Text string
	// Title is the item's, or empty.
	Title string
	// Repost is set where an earlier review has the same [Review.Posting]. Its words are not counted again.
	Repost bool
}

// Posting identifies a user with a text. An anonymous review has none, and is never a repost.
func (r Review) Posting() (id uint64, ok bool) {
	return uint64(crc32.ChecksumIEEE([]byte(r.User)))<<32 | uint64(crc32.ChecksumIEEE([]byte(r.Text))), r.User != ""
}

// Parsed is a review with its clean text, and the candidates that point into it.
type Parsed struct {
	corpus.Review
	Text string
	parse.Result
	Title Title
	// AfterThis lists the nouns that follow "this" or "these".
	AfterThis []string
}

// Extractor applies the rules, and what was learnt from a corpus. It is safe for concurrent use.
type Extractor struct {
	learnt  Learnt
	words   lexicon.Lexicon
	parser  func() *parse.Parser
	names   map[uint32][]string // see namesByItem
	judge   *judge.Judge        // nil on the rules alone, as is tagger
	tagger  *tagger.Tagger
	encoder tagger.Encoder
}

// New returns an Extractor that runs on the rules alone. Parse needs only learnt.Custom.
func New(learnt Learnt) *Extractor {
	words := lexicon.English().With(learnt.Custom)
	parser := sync.OnceValue(func() *parse.Parser { return parse.New(words) })
	return &Extractor{learnt: learnt, words: words, parser: parser, names: namesByItem(learnt.Kinds)}
}

// Parse finds the candidates of each review of a shard, and counts them.
func (e *Extractor) Parse(shard []Review) ([]Parsed, *Counts) {
	parsed, counts := make([]Parsed, len(shard)), newCounts(len(shard))
	for i, r := range shard {
		text, title := clean.Text(r.Text), parseTitle(r.Title)
		result, nouns := e.parser().Text(text, title.Words...)
		parsed[i] = Parsed{r.Review, text, result, title, nouns.AfterThis}
		counts.add(r, title, result.Candidates, nouns)
	}
	return parsed, counts
}

// Mentions parses and resolves one unrated review.
func (e *Extractor) Mentions(text string) []corpus.Mention {
	parsed, _ := e.Parse([]Review{{Text: text}})
	return e.Resolve(parsed[0])
}
