package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

func openModel(c *cli.Context, options ...seer.OpenOption) (*seer.Model, error) {
	if err := cmdline.Need(c, "model"); err != nil {
		return nil, err
	}
	return seer.Open(c.String("model"), append(options, seer.WithRuntime(c.String("onnxruntime")))...)
}

// withRemedy adds the way out to the error for an unknown item.
func withRemedy(c *cli.Context, err error) error {
	if errors.Is(err, seer.ErrUnknownItem) {
		return fmt.Errorf("%w; `seer aspects --model %s --items` lists its items, and --search WORDS finds one", err, c.String("model"))
	}
	return err
}
