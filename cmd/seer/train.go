package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/train"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "learn a category from its reviews or its profile, and write a model folder",
		ArgsUsage: "REVIEWS-or-PROFILE...",
		Flags: slices.Concat(
			[]cli.Flag{
				&cli.StringFlag{Name: "out", Usage: "the model folder `DIR` to write or replace"},
				seedFlag(),
				&cli.BoolFlag{Name: "resume", DisableDefaultText: true, Usage: "go on from the checkpoint of a run that was stopped"},
				&cli.StringFlag{Name: "init", Usage: "start the network from that of the model folder `DIR`"},
				jsonFlag(), runtimeFlag(),
			},
			inputFlags(), extractFlags(),
			[]cli.Flag{&cli.Float64Flag{Name: "aspect-share", Value: 1, Usage: "keep only the commonest aspects that have this `SHARE` of the mentions; the paper has 0.9"}},
			hierarchyFlags(), sentimentFlags(), networkFlags()),
		Action: runTrain,
	}
}

func trainOptions(c *cli.Context) (opts train.Options, err error) {
	opts = train.Options{Seed: c.Uint64("seed"), Log: notices(c), AspectShare: c.Float64("aspect-share")}
	if err := need(c, "out"); err != nil {
		return opts, err
	}
	if !(opts.AspectShare > 0 && opts.AspectShare <= 1) {
		return opts, usagef("--aspect-share %g is not above 0 and at most 1", opts.AspectShare)
	}
	if opts.Network, err = networkOptions(c); err != nil {
		return opts, err
	}
	if opts.Sentiment, err = sentimentOptions(c); err != nil {
		return opts, err
	}
	if opts.Extract, err = extractOptions(c); err != nil {
		return opts, err
	}
	if opts.Hierarchy, err = hierarchyOptions(c); err != nil {
		return opts, err
	}
	if opts.ProsCons, err = prosAndCons(c); err != nil {
		return opts, err
	}
	opts.Settings = map[string]any{"flags": givenFlags(c), "seer_version": c.App.Version}
	return opts, nil
}

// givenFlags returns the flags that were set, but for those that cannot change a model.
func givenFlags(c *cli.Context) map[string]any {
	flags := map[string]any{}
	for _, name := range c.LocalFlagNames() {
		if !slices.Contains([]string{"out", "resume", "json", "threads", "onnxruntime"}, name) {
			flags[name] = c.String(name)
			if values := c.StringSlice(name); values != nil {
				flags[name] = values
			}
		}
	}
	return flags
}

func runTrain(c *cli.Context) error {
	opts, err := trainOptions(c)
	if err != nil {
		return err
	}
	out := c.String("out")
	manifest, err := fitModel(c, out, opts)
	switch {
	case errors.Is(err, train.ErrDiverged) && manifest != nil:
		return fmt.Errorf("%w\n%s has the best model until then", err, out)
	case err != nil && manifest == nil && c.Err() != nil:
		return fmt.Errorf("interrupted; %s is as it was, and the same command with --resume goes on from the last whole epoch, if there was one", out)
	case err != nil:
		return err
	}
	return show(c, manifest, func(p *page) { p.line("wrote %s: %s", out, manifest.Counts) })
}

// fitModel tidies up before it returns, since printing to a closed pipe ends the process.
func fitModel(c *cli.Context, out string, opts train.Options) (_ *bundle.Manifest, err error) {
	draft, err := bundle.Create(out, append(reviewPaths(c), c.String("init"), c.String("import"))...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, draft.Close()) }()
	in, err := loadInput(c)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if in.Profile && c.IsSet("lexicon") {
		notices(c).Printf("--lexicon does not change a profile, and applies only to a new user's reviews; give it to seer extract too")
	}
	return train.Fit(c.Context, in, draft, opts)
}

// reviewPaths returns the files that a command reads reviews from. "-" is standard input.
func reviewPaths(c *cli.Context) []string {
	if c.NArg() == 0 {
		return []string{"-"}
	}
	return c.Args().Slice()
}
