package main

import (
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/aspects/proscons"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

// hierarchyFlags are the flags of a command that calls hierarchyOptions and prosAndCons.
func hierarchyFlags() []cli.Flag { return append(treeFlags(), prosConsFlag()) }

// treeFlags are the flags that hierarchyOptions reads.
func treeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "outline", TakesFile: true, Usage: "start the aspect tree from `FILE`: an indented outline, or a saved specification page (.html)"},
		&cli.StringFlag{
			Name: "wordnet", Usage: "learn the prior of the aspect distance from the WordNet in `DIR|off`",
			Value: "off",
		},
	}
}

func prosConsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "pros-cons", TakesFile: true, Usage: "keep only the aspects that are like those in `FILE`, a line for each review's pros or cons; may be repeated"}
}

// hierarchyOptions checks the WordNet folder, and reads the initial hierarchy.
func hierarchyOptions(c *cli.Context) (opts hierarchy.Options, err error) {
	if dir := c.String("wordnet"); dir != "off" {
		if _, err := os.Stat(filepath.Join(dir, "data.noun")); err != nil || dir == "" {
			return opts, cmdline.Usagef("--wordnet %q is neither off nor a folder with WordNet's data.noun", dir)
		}
		opts.WordNet = dir
	}
	if path := c.String("outline"); c.IsSet("outline") {
		if opts.Outline, err = hierarchy.ReadOutline(path); err == nil {
			cmdline.Notices(c).Printf("%s names %d aspects", path, len(opts.Outline.Nodes())-1)
		}
	}
	return opts, err
}

// prosAndCons learns what an aspect is from the files of --pros-cons. It returns nil if there are none.
func prosAndCons(c *cli.Context) (*proscons.Classifier, error) {
	paths := c.StringSlice("pros-cons")
	if len(paths) == 0 {
		return nil, nil
	}
	log := cmdline.Notices(c)
	classifier, err := proscons.Fit(c.Context, paths, log.Step("pros and cons", "lines"))
	if err != nil {
		return nil, err
	}
	log.Printf("read %d noun phrases in %d lines of pros and cons", classifier.Phrases, classifier.Lines)
	return classifier, nil
}
