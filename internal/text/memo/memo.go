// Package memo caches functions of a word. A few thousand words make up most of any
// text, so a cache of fixed size answers nearly every call.
package memo

import (
	"encoding/binary"
	"math/bits"
	"slices"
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
	word  string
	value V
}

func (e *entry[V]) holds(k key, word string) bool {
	return e != nil && e.key.first == k.first && e.key.last == k.last && e.key.length == k.length && (k.length <= keyBytes || e.word == word)
}

// Cache is a two-way set-associative cache of a pure function. It takes no locks, and is safe for concurrent use.
type Cache[V any] struct {
	f     func(word string) V
	sets  [][2]atomic.Pointer[entry[V]] // the newer entry first
	shift int                           // leaves as many bits of a hash as choose a set
}

// New returns a Cache of f for up to size words, a power of two.
func New[V any](size int, f func(word string) V) *Cache[V] {
	return &Cache[V]{f, make([][2]atomic.Pointer[entry[V]], size/2), bits.LeadingZeros64(uint64(size/2 - 1))}
}

func (c *Cache[V]) setOf(k key) *[2]atomic.Pointer[entry[V]] {
	const mixer = 0x9e3779b97f4a7c15 // Fibonacci hashing
	return &c.sets[(bits.RotateLeft64((k.first+k.length)*mixer, 32)^k.last)*mixer>>c.shift]
}

// Get returns the function's value for a word, which must not be changed.
func (c *Cache[V]) Get(word string) *V {
	k := keyOf(word)
	set := c.setOf(k)
	newer := set[0].Load()
	if newer.holds(k, word) {
		return &newer.value
	}
	if older := set[1].Load(); older.holds(k, word) {
		return &older.value
	}
	word = strings.Clone(word) // it may be part of a long text
	e := &entry[V]{k, word, c.f(word)}
	if len(word) <= maxWord {
		set[1].Store(newer)
		set[0].Store(e)
	}
	return &e.value
}

// AppendAll appends what Get returns for each word. It is quicker, since it takes each step
// for many words in a short loop, in which the waits for memory overlap.
func (c *Cache[V]) AppendAll(values []*V, words []string) []*V {
	const batchSize = 32
	var keys [batchSize]key
	var entries [batchSize]*entry[V]
	for batch := range slices.Chunk(words, batchSize) {
		for i, word := range batch {
			keys[i] = keyOf(word)
		}
		for i := range batch {
			entries[i] = c.setOf(keys[i])[0].Load()
		}
		for i, word := range batch {
			if entries[i].holds(keys[i], word) {
				values = append(values, &entries[i].value)
			} else {
				values = append(values, c.Get(word))
			}
		}
	}
	return values
}
