// Package memo caches functions of a word. A few thousand words make up most of any
// text, so a cache of fixed size answers nearly every call.
package memo

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync/atomic"
)

// maxWord is the length, in bytes, of the longest word that is cached.
const maxWord = 32

// key is a word's length with its first and last bytes, which is all of a word of up to keyBytes.
// It is quicker to hash and compare than a string.
type key struct{ first, last, length uint64 }

const keyBytes = 16

func keyOf(word string) key {
	switch n := len(word); {
	case n >= 8:
		return key{binary.LittleEndian.Uint64([]byte(word[:8])), binary.LittleEndian.Uint64([]byte(word[n-8:])), uint64(n)}
	case n >= 4:
		return key{uint64(binary.LittleEndian.Uint32([]byte(word[:4]))), uint64(binary.LittleEndian.Uint32([]byte(word[n-4:]))), uint64(n)}
	case n > 0:
		return key{uint64(word[0])<<8 | uint64(word[n/2]), uint64(word[n-1]), uint64(n)}
	}
	return key{}
}

type entry[V any] struct {
	key   key
	value V
	word  string
}

func (e *entry[V]) holds(k key, word string) bool {
	return e != nil && e.key.first == k.first && e.key.last == k.last && e.key.length == k.length && (k.length <= keyBytes || e.word == word)
}

// Func returns f with a two-way set-associative cache of up to size words, a power of two.
// f must be pure, and its results must not be changed. The cache takes no locks, and is safe for concurrent use.
func Func[V any](size int, f func(word string) V) func(word string) *V {
	sets, shift := make([][2]atomic.Pointer[entry[V]], size/2), bits.LeadingZeros64(uint64(size/2-1))
	return func(word string) *V {
		const mixer = 0x9e3779b97f4a7c15 // Fibonacci hashing
		k := keyOf(word)
		set := &sets[(bits.RotateLeft64((k.first+k.length)*mixer, 32)^k.last)*mixer>>shift]
		newer := set[0].Load()
		if newer.holds(k, word) {
			return &newer.value
		}
		if older := set[1].Load(); older.holds(k, word) {
			return &older.value
		}
		word = strings.Clone(word) // it may be part of a long text
		e := &entry[V]{k, f(word), word}
		if len(word) <= maxWord {
			set[1].Store(newer)
			set[0].Store(e)
		}
		return &e.value
	}
}
