package main

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

// shownAspects is how many of the most mentioned aspects `seer extract` reports.
const shownAspects = 10

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:      "extract",
		Usage:     "find the aspects and opinions of raw reviews, and write them as a profile",
		ArgsUsage: "REVIEWS...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "the profile's CSV `FILE`, gzipped if it ends in .gz; - is standard output"},
			cmdline.JSONFlag(),
		}, cmdline.InputFlags(), cmdline.ExtractFlags()),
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
	if err := cmdline.Need(c, "out"); err != nil {
		return err
	}
	opts, err := cmdline.ExtractOptions(c)
	if err != nil {
		return err
	}
	defer opts.Encoder.Close()
	path := c.String("out")
	if path == "-" {
		if c.Bool("json") {
			return cmdline.Usagef("--json and --out - would both write to standard output")
		}
		_, err := extractProfile(c, opts, c.App.Writer)
		return err
	}
	var report *extractReport
	if err := cmdline.WriteOutput(c, "out", profileFile, func(w io.Writer) (err error) {
		report, err = extractProfile(c, opts, w)
		return err
	}, append(cmdline.ReviewPaths(c), c.String("lexicon"), c.String("labels"))...); err != nil {
		return err
	}
	return show(c, report, func(p *page) {
		count := func(n int, noun string) string { return english.Plural(n, noun, "") }
		p.line("wrote %s: %s (%d positive, %d negative) of %s, with %s", path, count(report.Mentions, "mention"),
			report.Positive, report.Negative, count(report.Aspects, "aspect"), count(report.Opinions, "opinion"))
		p.line("left out %d of %s for having no mention, and %s for naming no aspect; seer train on the raw reviews uses those too",
			report.Silent, count(report.Reviews, "review"), count(report.Unattached, "opinion"))
		p.line("")
		p.row("aspect", "mentions", "positive", "negative")
		for _, a := range report.Top {
			p.row(corpus.Spoken(a.Aspect), a.Mentions, a.Positive, a.Negative)
		}
	})
}

// extractProfile reads the command's reviews and writes their profile to w.
func extractProfile(c *cli.Context, opts extract.Options, w io.Writer) (*extractReport, error) {
	in, err := cmdline.LoadInput(c)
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
	if opts.Encoder != nil {
		cmdline.Notices(c).Printf("%s", result.Summary.Judged())
	}
	if leftOut := result.Summary.LeftOut(); leftOut != "" {
		cmdline.Notices(c).Printf("%s", leftOut)
	}
	top := slices.SortedFunc(maps.Values(counts), func(a, b aspectCount) int {
		return cmp.Or(b.Mentions-a.Mentions, cmp.Compare(a.Aspect, b.Aspect))
	})
	return &extractReport{in.Summary, result.Summary, top[:min(len(top), shownAspects)]}, profile.Flush()
}
