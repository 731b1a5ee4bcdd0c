package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
)

// inputFlags are the flags of a command that calls loadInput.
func inputFlags() []cli.Flag { return nil }

// loadInput reads the files that a command's arguments name, or else standard
// input, and says on stderr what it read. The caller closes the result.
func loadInput(c *cli.Context) (*corpus.Input, error) {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	in, err := corpus.Load(c.Context, paths, corpus.Options{Stdin: c.App.Reader})
	if err != nil {
		return nil, err
	}
	notices(c).Printf("read %d reviews", in.Summary.Reviews)
	return in, nil
}
