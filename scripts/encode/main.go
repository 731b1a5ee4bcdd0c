// Command encode is seer's side of scripts/bench_encoder.py. It encodes the JSON list
// of sentences on standard input, and prints the results and the time taken as JSON.
//
// Usage: go run ./scripts/encode ENCODER
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"time"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/cputime"
)

type result struct {
	Seconds    float64     `json:"seconds"`
	CPUSeconds float64     `json:"cpu_seconds"`
	Vectors    [][]float32 `json:"vectors"`
	Subwords   []int       `json:"subwords"` // how many each sentence has
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: encode ENCODER < sentences.json")
	}
	var sentences []string
	if err := json.NewDecoder(os.Stdin).Decode(&sentences); err != nil {
		return err
	}
	encoder, err := infer.OpenEncoder(args[0], infer.Options{})
	if encoder == nil {
		return errors.Join(errors.New("no encoder"), err)
	}
	defer encoder.Close()

	r := result{Vectors: make([][]float32, len(sentences)), Subwords: make([]int, len(sentences))}
	start, startCPU := time.Now(), cputime.Spent()
	err = encoder.Encode(context.Background(), sentences, func(i int, encoding infer.Encoding) {
		r.Vectors[i], r.Subwords[i] = encoding.Vector, len(encoding.Subwords)
	})
	if err != nil {
		return err
	}
	r.Seconds, r.CPUSeconds = time.Since(start).Seconds(), (cputime.Spent() - startCPU).Seconds()
	return json.NewEncoder(os.Stdout).Encode(r)
}
