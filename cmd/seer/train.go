package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/train"
)

func trainCommand() *cli.Command {
	return &cli.Command{
		Name:      "train",
		Usage:     "learn a category from its reviews, its profile or its extraction, and write a model folder",
		ArgsUsage: "REVIEWS-or-PROFILE...",
		Flags: slices.Concat(
			[]cli.Flag{
				&cli.StringFlag{Name: "out", TakesFile: true, Usage: "the model folder `DIR` to write or replace"},
				cmdline.SeedFlag(),
				&cli.BoolFlag{Name: "resume", DisableDefaultText: true, Usage: "go on from the checkpoint of a run that was stopped"},
				&cli.StringFlag{Name: "init", TakesFile: true, Usage: "start the network from that of the model folder `DIR`; it takes no reviews from there, as seer update would"},
				cmdline.JSONFlag(),
			},
			cmdline.InputFlags(), cmdline.ItemsFlags(), cmdline.ExtractFlags(),
			[]cli.Flag{&cli.Float64Flag{Name: "aspect-share", Value: 1, Usage: "keep only the commonest aspects that have this `SHARE` of the mentions; the paper has 0.9"}},
			hierarchyFlags(), sentimentFlags(), networkFlags(), pairsFlags()),
		Action: runTrain,
	}
}

func trainOptions(c *cli.Context) (opts train.Options, err error) {
	opts = train.Options{Seed: c.Uint64("seed"), Log: cmdline.Notices(c), AspectShare: c.Float64("aspect-share")}
	if err := cmdline.Need(c, "out"); err != nil {
		return opts, err
	}
	if !(opts.AspectShare > 0 && opts.AspectShare <= 1) {
		return opts, cmdline.Usagef("--aspect-share %g is not above 0 and at most 1", opts.AspectShare)
	}
	if opts.Items, opts.ItemColumns, err = cmdline.ItemsSource(c); err != nil {
		return opts, err
	}
	if opts.Deltas, opts.Pairs, err = pairsSource(c); err != nil {
		return opts, err
	}
	if opts.Network, err = networkOptions(c); err != nil {
		return opts, err
	}
	if opts.Sentiment, err = sentimentOptions(c); err != nil {
		return opts, err
	}
	if opts.Extract, err = cmdline.ExtractOptions(c); err != nil {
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
		return errors.Join(err, opts.Extract.Encoder.Close())
	}
	defer opts.Extract.Encoder.Close()
	var paths []string
	if paths, opts.Input, err = cmdline.InputSource(c); err != nil {
		return err
	}
	opts.Previous, opts.Loaded = c.String("init"), func(in *corpus.Input) {
		if cmdline.NoteUnusedSplit(c, in); in.Profile && c.IsSet("lexicon") {
			cmdline.Notices(c).Printf("--lexicon does not change a profile, and applies only to a new user's reviews; give it to seer extract too")
		}
	}
	out := c.String("out")
	defer limitGarbage()()
	if err := train.Fit(c.Context, paths, out, opts); err != nil {
		if c.Err() != nil && !errors.Is(err, train.ErrDiverged) {
			return fmt.Errorf("interrupted; %s is as it was, and the same command with --resume goes on from the last whole epoch, if there was one", out)
		}
		return err
	}
	manifest, err := bundle.ReadManifest(out)
	if err != nil {
		return err
	}
	return show(c, manifest, func(p *page) { p.line("wrote %s: %s", out, manifest.Counts) })
}
