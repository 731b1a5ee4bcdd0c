// Package sample is a small category of reviews for the demo and for tests.
//
// It is synthetic. No shop, product or reviewer in it exists: a seeded generator
// composes about 300 reviews of twelve backpacks from model-written sentences.
// Each user keeps the same interests and style, and each item the same
// strengths and faults, so that there is something to learn.
package sample

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"
)

// Item is a much-reviewed backpack. Hiker and Commuter are two users who have
// not reviewed it and who care about different things.
const (
	Item     = "ridgeline-28"
	Hiker    = "hana"  // straps, padding and fabric
	Commuter = "colin" // pockets, zipper and price
)

// Reviews returns the sample as Amazon-style JSON Lines, the same on every call.
func Reviews() io.Reader { return bytes.NewReader(lines()) }

var lines = sync.OnceValue(func() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	for _, r := range compose() {
		_ = encoder.Encode(r) // strings and integers, written to memory
	}
	return text.Bytes()
})

// review is a line of the sample.
type review struct {
	User   string `json:"reviewerID"`
	Item   string `json:"asin"`
	Rating int    `json:"overall"`
	Time   int64  `json:"unixReviewTime"`
	Text   string `json:"reviewText"`
}
