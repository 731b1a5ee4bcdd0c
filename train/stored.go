package train

import (
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/mentionfile"
)

// stored is a corpus whose reviews are in memory, and whose mentions are on disk.
type stored struct {
	reviews  []corpus.Review
	mentions *mentionfile.File
	// scorable reports whether a mention counts in a score.
	scorable func(corpus.Mention) bool
}

// storeCorpus writes the mentions of c to a file, which the caller must close.
func storeCorpus(c *corpus.Corpus) (stored, error) {
	file, err := mentionfile.From(c.Mentions)
	return stored{c.Reviews, file, c.Scorable(slices.Values(c.Mentions))}, err
}

// only chooses the reviews of a split.
func (s stored) only(split corpus.Split) mentionfile.Filter {
	return func(review int) bool { return s.reviews[review].Split == split }
}

// trainShard chooses the train reviews of one of n shards, which is about every n-th. It goes by a
// hash of the place, since a file may repeat in a short cycle, as one of five reviews for each user does.
func (s stored) trainShard(shard, n int) mentionfile.Filter {
	const multiplier = 0x9e3779b97f4a7c15 // of Fibonacci hashing
	return func(review int) bool {
		return s.reviews[review].Split == corpus.Train && int((uint64(review)*multiplier>>32)*uint64(n)>>32) == shard
	}
}

// shardsFor returns how many shards so many mentions need for each to have at most about limit.
func shardsFor(mentions, limit int) int { return max(1, (mentions+limit-1)/limit) }

// load returns the chosen reviews as a corpus in memory, renumbered, with their opinions that name no aspect.
func (s stored) load(keep mentionfile.Filter, unattached *mentionfile.File) *corpus.Corpus {
	c, places := new(corpus.Corpus), map[int]int{}
	for i, review := range s.reviews {
		if keep(i) {
			places[i], c.Reviews = len(c.Reviews), append(c.Reviews, review)
		}
	}
	read := func(file *mentionfile.File) (mentions []corpus.Mention) {
		for m := range file.Mentions(keep) {
			m.Review = places[m.Review]
			mentions = append(mentions, m)
		}
		return mentions
	}
	c.Mentions, c.Unattached = read(s.mentions), read(unattached)
	return c
}
