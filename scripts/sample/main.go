// Command sample prints the synthetic reviews that `seer demo` trains on, as JSON Lines:
//
//	go run ./scripts/sample > reviews.jsonl
package main

import (
	"io"
	"log"
	"os"

	"github.com/seer-toolkit/seer/internal/sample"
)

func main() {
	if _, err := io.Copy(os.Stdout, sample.Reviews()); err != nil {
		log.Fatal(err)
	}
}
