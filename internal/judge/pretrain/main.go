// Pretrain writes the weights of the heads over the default encoder to the file that it is given.
package main

import (
	"context"
	"log"
	"os"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/judge"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: pretrain FILE")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(path string) error {
	encoder, err := infer.OpenEncoder(hub.Default, infer.Options{})
	if err != nil {
		return err
	}
	defer encoder.Close()
	weights, err := judge.Pretrain(context.Background(), encoder)
	if err != nil {
		return err
	}
	return os.WriteFile(path, weights, 0o644)
}
