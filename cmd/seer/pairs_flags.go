package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/pairs"
)

// pairsFlags are the flags of a command that stores pair models.
func pairsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "delta", Usage: "train the pair model that `sse|esim` needs in explain --delta; may be repeated"},
		&cli.StringFlag{Name: "pairs", TakesFile: true, DefaultText: "pairs of the train reviews' sentences", Usage: "train it on `FILE`, a table of sentence1, sentence2 and label"},
	}
}

// pairsSource returns the pair models to train, and the file of labelled pairs or "".
func pairsSource(c *cli.Context) (deltas []string, path string, err error) {
	deltas = cmdline.Listed(c, "delta")
	for _, delta := range deltas {
		if !slices.Contains(pairs.Kinds, delta) {
			return nil, "", cmdline.Usagef("--delta %q is not one of %s; no other δ needs training", delta, strings.Join(pairs.Kinds, ", "))
		}
	}
	if c.IsSet("pairs") && len(deltas) == 0 {
		return nil, "", cmdline.Usagef("--pairs trains a pair model; name one with --delta sse or --delta esim")
	}
	return deltas, c.String("pairs"), nil
}

// supplyPairModel trains the pair model that --delta names, for this run, if the model lacks it.
func supplyPairModel(c *cli.Context, model *seer.Model) error {
	folder, delta := bundle.Of(model), c.String("delta")
	if c.IsSet("item") && pairs.Missing(folder, delta) {
		if _, err := model.Aspects(c.String("item"), 1); err != nil { // a mistyped item is told before the wait
			return withRemedy(c, err)
		}
	}
	return pairs.Supply(c.Context, folder, delta, folder.Manifest.Seed, cmdline.Notices(c))
}
