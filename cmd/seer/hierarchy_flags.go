package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/aspects/proscons"
)

// installedWordNet is where Debian's wordnet-base puts its files.
const installedWordNet = "/usr/share/wordnet"

// hierarchyFlags are the flags of a command that calls hierarchyOptions and prosAndCons.
func hierarchyFlags() []cli.Flag { return append(treeFlags(), prosConsFlag()) }

// treeFlags are the flags that hierarchyOptions reads.
func treeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "outline", TakesFile: true, Usage: "start the aspect tree from `FILE`: an indented outline, or a saved specification page (.html)"},
		&cli.StringFlag{
			Name: "wordnet", Usage: "learn the prior of the aspect distance from the WordNet in `DIR|off`",
			DefaultText: installedWordNet + ", if it is there",
		},
	}
}

func prosConsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "pros-cons", TakesFile: true, Usage: "keep only the aspects that are like those in `FILE`, a line for each review's pros or cons; may be repeated"}
}

// hierarchyOptions reads the initial hierarchy, and finds WordNet.
func hierarchyOptions(c *cli.Context) (opts hierarchy.Options, err error) {
	if opts.WordNet, err = findWordNet(c); err != nil || !c.IsSet("outline") {
		return opts, err
	}
	switch path := c.String("outline"); strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm", ".xhtml":
		if opts.Outline, err = hierarchy.ReadPage(path); err == nil {
			notices(c).Printf("%s names %d aspects", path, opts.Outline.Len()-1)
		}
	default:
		opts.Outline, err = hierarchy.ReadOutline(path)
	}
	return opts, err
}

// findWordNet returns "" where WordNet is not to be used.
func findWordNet(c *cli.Context) (dir string, err error) {
	has := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "data.noun"))
		return err == nil
	}
	switch dir = c.String("wordnet"); {
	case dir == "off":
		return "", nil
	case c.IsSet("wordnet") && !has(dir):
		return "", usagef("--wordnet %q is neither off nor a folder with WordNet's data.noun", dir)
	case !c.IsSet("wordnet") && has(installedWordNet):
		notices(c).Printf("the aspect tree uses the WordNet in %s; --wordnet off gives the tree of a machine without it", installedWordNet)
		return installedWordNet, nil
	}
	return dir, nil
}

// prosAndCons learns what an aspect is from the files of --pros-cons. It returns nil if there are none.
func prosAndCons(c *cli.Context) (*proscons.Classifier, error) {
	paths := c.StringSlice("pros-cons")
	if len(paths) == 0 {
		return nil, nil
	}
	log := notices(c)
	classifier, err := proscons.Fit(c.Context, paths, log.Step("pros and cons", "lines"))
	if err != nil {
		return nil, err
	}
	log.Printf("read %d noun phrases in %d lines of pros and cons", classifier.Phrases, classifier.Lines)
	return classifier, nil
}
