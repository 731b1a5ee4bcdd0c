package cmdline

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// DefaultEncoder is a variable so that tests give the same results whether or not an encoder is installed.
var DefaultEncoder = hub.Auto

// ExtractFlags are the flags of a command that calls ExtractOptions.
func ExtractFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "lexicon", TakesFile: true, Usage: "a `FILE` that adds and vetoes words, in lines such as \"aspect: neck\", \"not aspect:\", \"positive:\", \"negative:\", \"not opinion:\" and \"withhold:\""},
		&cli.StringFlag{Name: "labels", TakesFile: true, Usage: "a `FILE` of your own labelled sentences to learn from: a table of sentence, aspect, opinion and polarity, or ASTE's format"},
		EncoderFlag(DefaultEncoder), RuntimeFlag(),
	}
}

// ExtractOptions reads the files that --lexicon and --labels name and opens the encoder, which the caller
// must close. It is quick, so call it before the reviews are loaded.
func ExtractOptions(c *cli.Context) (opts extract.Options, err error) {
	opts.Progress, opts.Judging = Notices(c).Step("extracting", "reviews"), Notices(c).Step("judging mentions", "reviews")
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
	opts.Encoder, err = OpenEncoder(c)
	if err == nil && opts.Encoder == nil && opts.Labels != nil {
		return opts, Usagef("--labels needs an encoder to learn from them; `seer setup` installs one, and --encoder must not be none")
	}
	return opts, err
}

// OpenEncoder opens the encoder that --encoder names, which may be nil. The caller must close it.
func OpenEncoder(c *cli.Context) (*infer.Encoder, error) {
	encoder, err := infer.OpenEncoder(c.String("encoder"), infer.Options{Runtime: c.String("onnxruntime")})
	if err == nil && encoder == nil && c.String("encoder") != hub.None {
		Notices(c).Printf("no encoder is installed; `seer setup` installs one, which finds more of the wrong mentions")
	}
	return encoder, err
}

// EncoderFlag is --encoder.
func EncoderFlag(byDefault string) cli.Flag {
	return &cli.StringFlag{
		Name:      "encoder",
		Value:     byDefault,
		TakesFile: true,
		Usage:     "the sentence encoder: auto, none, a `NAME` on the Hugging Face hub, or a folder",
	}
}
