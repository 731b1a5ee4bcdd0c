package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
)

func sampleFlag() cli.Flag {
	return &cli.IntFlag{
		Name: "sample", Value: eval.DefaultSample, Usage: "read about `N` reviews of a model that has more: those of random items, and of their users",
		Action: func(_ *cli.Context, n int) error {
			if n < 1 {
				return cmdline.Usagef("--sample is %d, and must be at least 1", n)
			}
			return nil
		},
	}
}

// scoreFolder reads the reviews of the model in dir, and scores it on them.
func scoreFolder[Scores any](c *cli.Context, dir string, score func(*eval.Data) (*Scores, error)) (*Scores, error) {
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	data, err := eval.Load(c.Context, folder, c.Int("sample"))
	if err != nil {
		return nil, err
	}
	return score(data)
}

// sample adds a line that says how much of a model was read, unless that was all of it.
func (p *page) sample(s *eval.Sample) {
	if s != nil {
		p.line("%s", s.String())
	}
}
