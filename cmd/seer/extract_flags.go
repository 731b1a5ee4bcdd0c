package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// extractFlags are the flags of a command that calls extractOptions.
func extractFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "lexicon", TakesFile: true, Usage: "a `FILE` that adds and vetoes words, in lines such as \"aspect: neck\", \"not aspect:\", \"positive:\", \"negative:\", \"not opinion:\" and \"withhold:\""},
	}
}

// extractOptions reads the file that --lexicon names. It is quick, so call it
// before the reviews are loaded.
func extractOptions(c *cli.Context) (opts extract.Options, err error) {
	opts.Progress = notices(c).Step("extracting", "reviews")
	if c.IsSet("lexicon") {
		opts.Custom, err = lexicon.ReadCustom(c.String("lexicon"))
	}
	return opts, err
}
