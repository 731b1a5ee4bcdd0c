package prior

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/seer-toolkit/seer/internal/encode"
)

// A condition is a kind of context that opinions are counted in, such as the next word.
type condition uint64

const (
	// byAspect counts the opinions given of an aspect. The other conditions count every
	// opinion word in the sentences, whether or not it was marked as one.
	byAspect condition = iota
	anywhere
	byNext // word
	byPrevious
	byNextTwo
	byPreviousTwo
)

// A code holds, from its highest bits down, a condition, the one or two ids that are
// its value, and an opinion's index. The first two are the key, so sorting codes groups
// the opinions of each key.
const (
	idBits         = 20
	maxID          = 1<<idBits - 1
	edgeID         = maxID // stands for a word past either end of a sentence
	conditionShift = 3 * idBits
)

// key returns the code, with opinion 0, of a condition at token at of s.
func (c condition) key(s *encode.Sentence, at int) uint64 {
	word := func(offset int) uint64 {
		if i := at + offset; 0 <= i && i < len(s.Tokens) {
			return uint64(s.Tokens[i])
		}
		return edgeID
	}
	var value uint64
	switch c {
	case byAspect:
		value = uint64(s.Aspect)
	case byNext:
		value = word(1)
	case byPrevious:
		value = word(-1)
	case byNextTwo:
		value = word(1)<<idBits | word(2)
	case byPreviousTwo:
		value = word(-1)<<idBits | word(-2)
	}
	return uint64(c)<<conditionShift | value<<idBits
}

// entry is how often one opinion was seen under one key.
type entry struct {
	code  uint64
	count uint32
	lift  float32
}

func (e entry) key() uint64  { return e.code &^ maxID }
func (e entry) opinion() int { return int(e.code & maxID) }

// counts is entries in the order of their codes.
type counts []entry

// count tallies sentences, whose slots hold their opinions, under some conditions.
func count(v *encode.Vocabulary, sentences []encode.Sentence, conditions []condition) counts {
	var codes []uint64
	for i := range sentences {
		s := &sentences[i]
		repeat := i > 0 && slices.Equal(s.Tokens, sentences[i-1].Tokens) // another mention in one sentence
		for at, word := range s.Tokens {
			k, ok := v.Opinion(word)
			if !ok {
				continue
			}
			for _, c := range conditions {
				if c == byAspect && at == s.Slot && s.Aspect != encode.Unknown || c != byAspect && !repeat {
					codes = append(codes, c.key(s, at)|uint64(k))
				}
			}
		}
	}
	slices.Sort(codes)
	var all counts
	for i, code := range codes {
		if i == 0 || code != codes[i-1] {
			all = append(all, entry{code: code})
		}
		all[len(all)-1].count++
	}
	return all
}

// withKey returns the entries of a key.
func (all counts) withKey(key uint64) counts {
	from := all[all.below(key):]
	return from[:from.below(key+maxID+1)]
}

// below returns how many entries have a lower code. It is a binary search without
// slices.BinarySearchFunc's call for each comparison, since a query makes dozens.
func (all counts) below(code uint64) int {
	low, high := 0, len(all)
	for low < high {
		if middle := (low + high) / 2; all[middle].code < code {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// A key's distribution of opinions is smoothed towards the category's, with a weight
// of pseudoCounts plus priorShare times the key's total count.
const (
	pseudoCounts = 10
	priorShare   = 0.3
)

// setLifts gives each entry log(1 + c / ((10 + 0.3·n)·p)), where c is its count, n
// its key's, and p the opinion's share of all. Up to a constant for the key, that
// is the pointwise mutual information after smoothing towards p, and it is 0 for
// every opinion that the key has not been seen with.
func (all counts) setLifts(shares func(condition) []float32) {
	for len(all) > 0 {
		entries, p := all.withKey(all[0].key()), shares(condition(all[0].code>>conditionShift))
		var n float32
		for _, e := range entries {
			n += float32(e.count)
		}
		for i, e := range entries {
			entries[i].lift = float32(math.Log(float64(1 + float32(e.count)/((pseudoCounts+priorShare*n)*p[e.opinion()]))))
		}
		all = all[len(entries):]
	}
}

// commonest drops the lowest counts until at most limit entries are left.
func (all counts) commonest(limit int) counts {
	for least := uint32(2); len(all) > limit; least++ {
		all = slices.DeleteFunc(all, func(e entry) bool { return e.count < least })
	}
	return all
}

// pack writes each entry as three varints: its key's distance from the last key,
// its opinion and its count.
func (all counts) pack() (packed []byte) {
	var last uint64
	for _, e := range all {
		for _, number := range [...]uint64{(e.key() - last) >> idBits, uint64(e.opinion()), uint64(e.count)} {
			packed = binary.AppendUvarint(packed, number)
		}
		last = e.key()
	}
	return packed
}

func unpack(packed []byte, opinions int) (counts, error) {
	var numbers [3]uint64
	all, key := make(counts, 0, len(packed)/len(numbers)), uint64(0)
	for len(packed) > 0 {
		for i := range numbers {
			var n int
			if numbers[i], n = binary.Uvarint(packed); n <= 0 {
				return nil, errors.New("the priors' counts are cut short")
			}
			packed = packed[n:]
		}
		if numbers[1] >= uint64(opinions) {
			return nil, errors.New("the priors count an opinion that is not in the vocabulary")
		}
		key += numbers[0] << idBits
		all = append(all, entry{code: key | numbers[1], count: uint32(numbers[2])})
	}
	return all, nil
}
