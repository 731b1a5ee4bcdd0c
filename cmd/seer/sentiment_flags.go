package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/models"
)

// sentimentFlags are the flags that choose a sentiment model.
func sentimentFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.ChoiceFlag("sentiment", "the sentiment model", string(models.Calibrated), string(models.EFM), string(models.MTER)),
		&cli.IntFlag{Name: "iterations", Usage: "train efm or mter for exactly `N` iterations", DefaultText: "stop early on validation"},
		&cli.StringFlag{Name: "import", TakesFile: true, Usage: "take z from `PATH`: a cornac EFM or MTER folder, or a CSV of user,item,aspect,z"},
	}
}

// sentimentOptions reads sentimentFlags, and cmdline.SeedFlag. It sets no Progress.
func sentimentOptions(c *cli.Context) (models.Options, error) {
	opts := models.Options{
		Kind:       models.Kind(c.String("sentiment")),
		Iterations: c.Int("iterations"),
		Import:     c.String("import"),
		Seed:       c.Uint64("seed"),
	}
	switch {
	case c.IsSet("import") && (c.IsSet("sentiment") || c.IsSet("iterations")):
		return opts, cmdline.Usagef("--import takes a model as it is, so --sentiment and --iterations do not go with it")
	case c.IsSet("iterations") && opts.Iterations < 1:
		return opts, cmdline.Usagef("--iterations %d is not 1 or more", opts.Iterations)
	case c.IsSet("iterations") && opts.Kind == models.Calibrated:
		return opts, cmdline.Usagef("--iterations goes with --sentiment %s or %s", models.EFM, models.MTER)
	case c.IsSet("import") && opts.Import != "-":
		_, err := os.Stat(opts.Import) // it is not read until after extraction
		return opts, err
	}
	return opts, nil
}
