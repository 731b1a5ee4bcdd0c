package judge

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/seer-toolkit/seer/corpus"
)

const (
	// A corpus is encoded whole if its sentences with a mention have at most this many
	// bytes, which is about 40,000 sentences.
	maxEncodedBytes = 3_500_000
	// adaptSentences is the size of the sample that the heads are adapted to, and
	// distilSentences that from which a student learns.
	adaptSentences, distilSentences = 4_000, 30_000
)

// Sample is a bounded random sample of a corpus's sentences. It keeps those with the least
// hashes, so it does not depend on the order of adding and merging. The zero Sample is empty.
type Sample struct {
	// Bytes is the size of all the sentences that were added.
	Bytes     int
	Sentences []SampledSentence
}

// SampledSentence is the mentions of one sentence, with their hash.
type SampledSentence struct {
	Hash     uint64
	Mentions []corpus.Mention
}

// Add offers the mentions of one review. Only those of train reviews are learnt from.
func (s *Sample) Add(mentions []corpus.Mention, split corpus.Split) {
	for sentence := range bySentence(mentions) {
		if s.Bytes += len(sentence[0].Text); split != corpus.Train {
			continue
		}
		key := []byte(sentence[0].Text)
		for _, m := range sentence {
			key = fmt.Append(key, m.Aspect, m.OpinionSpan.Start, m.Polarity, m.Scores.Confidence)
		}
		s.Sentences = append(s.Sentences, SampledSentence{xxhash.Sum64(key), sentence})
	}
	s.limit()
}

// Merge adds another sample to s.
func (s *Sample) Merge(other *Sample) {
	s.Bytes, s.Sentences = s.Bytes+other.Bytes, append(s.Sentences, other.Sentences...)
	s.limit()
}

// limit trims s only once it has twice its size, since that takes a sort.
func (s *Sample) limit() {
	if len(s.Sentences) > 2*distilSentences {
		s.trim()
	}
}

// trim sorts the sentences by hash, and drops copies and those past the sample's size.
func (s *Sample) trim() {
	slices.SortFunc(s.Sentences, func(a, b SampledSentence) int { return cmp.Compare(a.Hash, b.Hash) })
	s.Sentences = slices.CompactFunc(s.Sentences, func(a, b SampledSentence) bool { return a.Hash == b.Hash })
	s.Sentences = s.Sentences[:min(len(s.Sentences), distilSentences)]
}

// bySentence yields the runs of a review's mentions that share a sentence.
func bySentence(mentions []corpus.Mention) iter.Seq[[]corpus.Mention] {
	return func(yield func([]corpus.Mention) bool) {
		for start, end := 0, 0; start < len(mentions); start = end {
			for end < len(mentions) && mentions[end].Offset == mentions[start].Offset {
				end++
			}
			if !yield(mentions[start:end:end]) {
				return
			}
		}
	}
}
