package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/asc2v"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/train"
)

// networkFlags returns the flags of seer train that shape the network.
func networkFlags() []cli.Flag {
	const byRecipe = "the recipe's"
	count := func(name, usage string) cli.Flag {
		return &cli.IntFlag{Name: name, Usage: usage, DefaultText: byRecipe, Action: func(_ *cli.Context, n int) error {
			if n < 1 {
				return cmdline.Usagef("--%s %d is less than 1", name, n)
			}
			return nil
		}}
	}
	number := func(name, usage string) cli.Flag {
		return &cli.Float64Flag{Name: name, Usage: usage, DefaultText: byRecipe}
	}
	optimiser := cmdline.ChoiceFlag("optimiser", "the network's optimiser", train.AdamW, train.RMSprop)
	optimiser.Aliases, optimiser.DefaultText = []string{"optimizer"}, byRecipe
	threads := count("threads", "train the network on at most `N` threads").(*cli.IntFlag)
	threads.DefaultText = "one a core"
	return []cli.Flag{
		cmdline.ChoiceFlag("recipe", "the network's layout and training", string(asc2v.Fast), string(asc2v.Paper)),
		cmdline.ChoiceFlag("context", "what the network's start token tells it", string(encode.ASC2V), string(encode.C2V), string(encode.RC2V)),
		count("epochs", "train the network for at most `N` epochs"),
		count("patience", "stop after `N` epochs that do not raise the validation MRR"),
		count("embedding-size", "the width `N` of a word's vector"),
		count("lstm-size", "the width `N` of each LSTM"),
		count("hidden-size", "the width `N` of the perceptron's hidden layer"),
		count("window", "read `N` tokens on each side of the slot (fast recipe)"),
		count("batch-size", "learn from `N` sentences a step"),
		optimiser,
		number("learning-rate", "the optimiser's `RATE`"),
		number("weight-decay", "shrink the weights by `SHARE` times the learning rate a step"),
		number("dropout", "drop a `SHARE` of the units in training"),
		threads,
	}
}

// networkOptions reads networkFlags, with --seed, --onnxruntime, --resume and --init.
func networkOptions(c *cli.Context) (train.NetworkOptions, error) {
	// What is not set stays zero, for the recipe or the model of --init to decide.
	word := func(name string) string {
		if c.IsSet(name) {
			return c.String(name)
		}
		return ""
	}
	number := func(name string) *float64 {
		if c.IsSet(name) {
			return new(c.Float64(name))
		}
		return nil
	}
	settings := train.NetworkSettings{
		Shape: asc2v.Shape{
			Recipe:    asc2v.Recipe(word("recipe")),
			Embedding: c.Int("embedding-size"), LSTM: c.Int("lstm-size"), Hidden: c.Int("hidden-size"),
		},
		Context: asc2v.Context(word("context")), Window: c.Int("window"),
		Epochs: c.Int("epochs"), Patience: c.Int("patience"), Batch: c.Int("batch-size"),
		Optimiser: word("optimiser"), Rate: c.Float64("learning-rate"), WeightDecay: number("weight-decay"), Dropout: number("dropout"),
	}
	if c.IsSet("learning-rate") && settings.Rate == 0 {
		return train.NetworkOptions{}, cmdline.Usagef("--learning-rate 0 is not a positive number")
	}
	opts := train.NetworkOptions{
		NetworkSettings: settings, Seed: c.Uint64("seed"), Threads: c.Int("threads"), Runtime: c.String("onnxruntime"), Resume: c.Bool("resume"),
		OnEpoch: epochReporter(c),
	}
	var err error
	if c.IsSet("init") {
		if opts.Init, err = train.NetworkOf(c.String("init")); err != nil {
			return opts, err
		}
	}
	if err := opts.Check(); err != nil {
		return opts, cmdline.Usagef("%w", err)
	}
	return opts, nil
}
