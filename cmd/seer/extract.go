package main

import (
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:      "extract",
		Usage:     "find the aspects and opinions of raw reviews, and write them as a profile or an extraction",
		ArgsUsage: "REVIEWS...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "the `FILE` to write, gzipped if it ends in .gz; - is standard output"},
			cmdline.ChoiceFlag("format", "a CSV profile, or an extraction with all that train needs; auto is an extraction if --out ends in .seer", "auto", "profile", "extraction"),
			cmdline.JSONFlag(),
		}, cmdline.InputFlags(), cmdline.ItemsFlags(), cmdline.ExtractFlags()),
		Action: runExtract,
	}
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
	path, kind, writeMentions := c.String("out"), profileFile, cmdline.WriteProfile
	whole := c.String("format") == "extraction" || c.String("format") == "auto" && strings.HasSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".seer")
	if whole {
		kind, writeMentions = cmdline.ExtractionFile, cmdline.WriteExtraction
	}
	var report *cmdline.ExtractReport
	write := func(w io.Writer) error {
		in, err := cmdline.LoadInput(c)
		if err != nil {
			return err
		}
		defer in.Close()
		var notices []string
		if opts.Titles, notices, err = cmdline.ReadTitles(c, in); err != nil {
			return err
		}
		cmdline.Tell(c, notices)
		report, err = writeMentions(c, w, in, opts)
		return err
	}
	if path == "-" {
		if c.Bool("json") {
			return cmdline.Usagef("--json and --out - would both write to standard output")
		}
		return write(c.App.Writer)
	}
	if err := cmdline.WriteOutput(c, "out", kind, write, cmdline.ExtractInputs(c)...); err != nil {
		return err
	}
	return show(c, report, func(p *page) {
		if p.line("%s", report.Wrote(path)); !whole {
			p.line("left out %d of %s for having no mention, and %s for naming no aspect; --format extraction keeps those too",
				report.Silent, english.Plural(report.Reviews, "review", ""), english.Plural(report.Unattached, "opinion", ""))
		}
		p.line("")
		p.row("aspect", "mentions", "positive", "negative")
		for _, a := range report.Top {
			p.row(corpus.Spoken(a.Aspect), a.Mentions, a.Positive, a.Negative)
		}
	})
}
