package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// defaultEncoder is a variable so that tests give the same results whether or not an encoder is installed.
var defaultEncoder = hub.Auto

// extractFlags are the flags of a command that calls extractOptions.
func extractFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "lexicon", TakesFile: true, Usage: "a `FILE` that adds and vetoes words, in lines such as \"aspect: neck\", \"not aspect:\", \"positive:\", \"negative:\", \"not opinion:\" and \"withhold:\""},
		&cli.StringFlag{Name: "labels", TakesFile: true, Usage: "a `FILE` of your own labelled sentences to learn from: a table of sentence, aspect, opinion and polarity, or ASTE's format"},
		encoderFlag(defaultEncoder), runtimeFlag(),
	}
}

// extractOptions reads the files that --lexicon and --labels name and opens the encoder, which the caller
// must close. It is quick, so call it before the reviews are loaded.
func extractOptions(c *cli.Context) (opts extract.Options, err error) {
	opts.Progress, opts.Judging = notices(c).Step("extracting", "reviews"), notices(c).Step("judging mentions", "reviews")
	if c.IsSet("lexicon") {
		if opts.Custom, err = lexicon.ReadCustom(c.String("lexicon")); err != nil {
			return opts, err
		}
	}
	if c.IsSet("labels") {
		if opts.Labels, err = extract.ReadLabels(c.String("labels")); err != nil {
			return opts, err
		}
	}
	opts.Encoder, err = openEncoder(c)
	if err == nil && opts.Encoder == nil && opts.Labels != nil {
		return opts, usagef("--labels needs an encoder to learn from them; `seer setup` installs one, and --encoder must not be none")
	}
	return opts, err
}

// openEncoder opens the encoder that --encoder names, which may be nil. The caller must close it.
func openEncoder(c *cli.Context) (*infer.Encoder, error) {
	encoder, err := infer.OpenEncoder(c.String("encoder"), infer.Options{Runtime: c.String("onnxruntime")})
	if err == nil && encoder == nil && c.String("encoder") != hub.None {
		notices(c).Printf("no encoder is installed; `seer setup` installs one, which finds more of the wrong mentions")
	}
	return encoder, err
}
