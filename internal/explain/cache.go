package explain

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// entryBytes is what an entry costs beside its key and its value.
const entryBytes = 256

// cache keeps the most recently used of the values that read returns, up to a
// total size. Callers that want the same value at once share one reading.
type cache[V any] struct {
	read    func(id string) (value V, bytes int, err error)
	mu      sync.Mutex
	entries *simplelru.LRU[string, *entry[V]]
	room    int
	// maxEntry is the most that one entry is charged, so that reading another value
	// does not evict one that is larger than the whole cache.
	maxEntry int
}

type entry[V any] struct {
	once  sync.Once
	value V
	err   error
	bytes int
}

func newCache[V any](bytes int, read func(string) (V, int, error)) *cache[V] {
	c := &cache[V]{read: read, room: bytes, maxEntry: bytes / 2}
	// It fails only for a count that is not positive.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, e *entry[V]) { c.room += e.bytes })
	return c
}

func (c *cache[V]) get(id string) (V, error) {
	c.mu.Lock()
	e, ok := c.entries.Get(id)
	if !ok {
		e = new(entry[V])
		c.entries.Add(id, e)
	}
	c.mu.Unlock()
	e.once.Do(func() {
		var bytes int
		e.value, bytes, e.err = c.read(id)
		c.account(id, e, min(bytes+len(id)+entryBytes, c.maxEntry))
	})
	return e.value, e.err
}

// account counts the size of an entry that has been read, and makes room for it.
// A failure is not kept, so that the next request tries again.
func (c *cache[V]) account(id string, e *entry[V], bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept, _ := c.entries.Peek(id); kept != e {
		return
	}
	if e.err != nil {
		c.entries.Remove(id)
		return
	}
	e.bytes, c.room = bytes, c.room-bytes
	for c.room < 0 && c.entries.Len() > 1 {
		c.entries.RemoveOldest()
	}
}
