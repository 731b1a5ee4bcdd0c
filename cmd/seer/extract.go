package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
)

// shownAspects is how many of the most mentioned aspects `seer extract` reports.
const shownAspects = 10

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:      "extract",
		Usage:     "find the aspects and opinions of raw reviews, and write them as a profile",
		ArgsUsage: "REVIEWS...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "the profile's CSV `FILE`, gzipped if it ends in .gz; - is standard output"},
			jsonFlag(),
		}, inputFlags(), extractFlags()),
		Action: runExtract,
	}
}

// extractReport is what `seer extract` prints.
type extractReport struct {
	Input corpus.Summary `json:"input"`
	extract.Summary
	Top []aspectCount `json:"top_aspects"`
}

type aspectCount struct {
	Aspect   string `json:"aspect"`
	Mentions int    `json:"mentions"`
	Positive int    `json:"positive"`
	Negative int    `json:"negative"`
}

func runExtract(c *cli.Context) error {
	if err := need(c, "out"); err != nil {
		return err
	}
	opts, err := extractOptions(c)
	if err != nil {
		return err
	}
	path := c.String("out")
	if path == "-" {
		if c.Bool("json") {
			return usagef("--json and --out - would both write to standard output")
		}
		_, err := extractProfile(c, opts, c.App.Writer)
		return err
	}
	file, err := createProfile(c, path)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes a draft
	var w io.Writer = file
	finish := func() error { return nil }
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		zipped := gzip.NewWriter(file)
		w, finish = zipped, zipped.Close
	}
	report, err := extractProfile(c, opts, w)
	if err != nil {
		return err
	}
	if err = finish(); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return show(c, report, func(p *page) {
		p.line("wrote %s: %d mentions (%d positive, %d negative) of %d aspects, with %d opinions",
			path, report.Mentions, report.Positive, report.Negative, report.Aspects, report.Opinions)
		p.line("left out %d of %d reviews, which have no mention, and %d opinions that name no aspect", report.Silent, report.Reviews, report.Unattached)
		p.line("")
		p.row("aspect", "mentions", "positive", "negative")
		for _, a := range report.Top {
			p.row(corpus.Spoken(a.Aspect), a.Mentions, a.Positive, a.Negative)
		}
	})
}

// createProfile starts a file that appears at path only when it is complete. It
// refuses to replace one of the command's inputs, or anything but a plain file.
func createProfile(c *cli.Context, path string) (*renameio.PendingFile, error) {
	if path == "" {
		return nil, usagef("--out is empty")
	}
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() {
			return nil, usagef("--out %s is not a plain file; give a file's name, or - for standard output", path)
		}
		same := func(input os.FileInfo, err error) bool { return err == nil && os.SameFile(existing, input) }
		inputs := append(c.Args().Slice(), c.String("lexicon"))
		stdin, redirected := c.App.Reader.(*os.File)
		if redirected && same(stdin.Stat()) || slices.ContainsFunc(inputs, func(input string) bool { return same(os.Stat(input)) }) {
			return nil, usagef("--out %s is also an input; give the profile another name", path)
		}
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return file, nil
}

// extractProfile reads the command's reviews and writes their profile to w.
func extractProfile(c *cli.Context, opts extract.Options, w io.Writer) (*extractReport, error) {
	in, err := loadInput(c)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	profile, counts := corpus.NewProfileWriter(w, in.ByTime), map[string]aspectCount{}
	result, err := extract.Run(c.Context, in, opts, func(m corpus.Mention) error {
		if m.Aspect == "" {
			return nil
		}
		a := counts[m.Aspect]
		counts[m.Aspect] = aspectCount{m.Aspect, a.Mentions + 1, a.Positive + max(0, int(m.Polarity)), a.Negative + max(0, -int(m.Polarity))}
		return profile.Write(in.Reviews[m.Review], m)
	})
	if err != nil {
		return nil, err
	}
	top := slices.SortedFunc(maps.Values(counts), func(a, b aspectCount) int {
		return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Aspect, b.Aspect))
	})
	return &extractReport{in.Summary, result.Summary, top[:min(len(top), shownAspects)]}, profile.Flush()
}
