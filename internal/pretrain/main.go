// Pretrain writes the judge's or the tagger's weights over the default encoder to a file.
package main

import (
	"context"
	"log"
	"os"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/judge"
	"github.com/seer-toolkit/seer/internal/tagger"
)

func main() {
	if len(os.Args) != 3 || os.Args[1] != "judge" && os.Args[1] != "tagger" {
		log.Fatal("usage: pretrain judge|tagger FILE")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(network, path string) error {
	encoder, err := infer.OpenEncoder(hub.Default, infer.Options{})
	if err != nil {
		return err
	}
	defer encoder.Close()
	pretrain := judge.Pretrain
	if network == "tagger" {
		pretrain = tagger.Pretrain
	}
	weights, err := pretrain(context.Background(), encoder)
	if err != nil {
		return err
	}
	return os.WriteFile(path, weights, 0o644)
}
