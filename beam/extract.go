package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/extraction/records"
	"github.com/seer-toolkit/seer/internal/extractor"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/plain"
)

// partShards is how many shards make a part, which a worker takes at once and spreads over its cores.
const partShards = 16

func extractCommand() *cli.Command {
	return &cli.Command{
		Name:      "extract",
		Usage:     "find the aspects and opinions of raw reviews, and write an extraction for seer train",
		ArgsUsage: "REVIEWS...",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "the extraction's `FILE`, such as reviews.seer"},
			cmdline.JSONFlag(),
		}, cmdline.InputFlags(), cmdline.ItemsFlags(), cmdline.ExtractFlags(), runnerFlags()),
		Action: runExtract,
	}
}

func runExtract(c *cli.Context) error {
	if err := cmp.Or(cmdline.Need(c, "out"), configureRunner(c)); err != nil {
		return err
	}
	inputs, err := expand(c.Context, cmdline.ExtractInputs(c))
	if err != nil {
		return err
	}
	var report *cmdline.ExtractReport
	if err := publish(c, "out", c.String("out"), cmdline.ExtractionFile, func(w io.Writer) (err error) {
		report, err = extractTo(c, w)
		return err
	}, inputs...); err != nil {
		return err
	}
	return show(c, report, report.Wrote(c.String("out")))
}

// show prints a command's result: value as JSON under --json, and otherwise a line.
func show(c *cli.Context, value any, line string) error {
	if cmdline.Notices(c).Clear(); c.Bool("json") {
		return jsonl.Write(c.App.Writer, value)
	}
	_, err := fmt.Fprintln(c.App.Writer, plain.Line(line))
	return err
}

// extractTo is `seer extract --format extraction`, but has workers find the mentions.
func extractTo(c *cli.Context, w io.Writer) (_ *cmdline.ExtractReport, err error) {
	var copies downloads
	defer copies.close(&err)
	encoder := c.String("encoder")
	if err := copies.fetchFlags(c, "lexicon", "labels", "items", "encoder"); err != nil {
		return nil, err
	}
	opts, err := cmdline.ExtractOptions(c)
	if err != nil {
		return nil, err
	}
	defer opts.Encoder.Close()
	in, err := loadInput(c, &copies)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var notices []string
	if opts.Titles, notices, err = cmdline.ReadTitles(c, in); err != nil {
		return nil, err
	}
	cmdline.Tell(c, copies.withURLsEach(notices))
	if in.Profile || records.Of(in) != nil {
		return nil, errors.New("the input's mentions are extracted already; give the raw reviews")
	}
	work, err := newWorkFolder(c)
	if err != nil {
		return nil, err
	}
	defer work.remove(c.Context, &err)
	settings := extractSettings{Custom: opts.Custom, Labels: opts.Labels, Runtime: absolute(c.String("onnxruntime"))}
	if opts.Encoder != nil {
		settings.Encoder, settings.Checksum = absolute(encoder), opts.Encoder.Info().Checksum
	}
	if err := findMentions(c, work, in, opts.Titles, settings); err != nil {
		return nil, err
	}
	opts.Labels = nil // the workers have learnt from them, and a replay takes none
	return cmdline.WriteExtraction(c, w, in, opts)
}

// absolute makes the path of a local file hold in a worker's directory too. It leaves any other name as it is.
func absolute(name string) string {
	path, err := filepath.Abs(name)
	if _, missing := os.Stat(name); err != nil || missing != nil {
		return name
	}
	return path
}

// loadInput is cmdline.LoadInput for paths that may be remote.
func loadInput(c *cli.Context, copies *downloads) (*corpus.Input, error) {
	paths, opts, err := cmdline.InputSource(c)
	if err == nil {
		paths, err = expand(c.Context, paths)
	}
	for i := 0; i < len(paths) && err == nil; i++ {
		paths[i], err = copies.fetch(c.Context, paths[i])
	}
	if err != nil {
		return nil, err
	}
	opts.Progress = cmdline.Notices(c).Step("reading", "rows")
	in, err := corpus.Load(c.Context, paths, opts)
	if err != nil {
		return nil, err
	}
	s := &in.Summary
	s.BadExamples = copies.withURLsEach(s.BadExamples)
	for i, file := range s.Files {
		s.Files[i].Name, s.Files[i].Skipped = copies.withURLs(file.Name), copies.withURLsEach(file.Skipped)
	}
	cmdline.Tell(c, s.Lines())
	return in, nil
}

// findMentions runs the pipeline on an input's reviews, and leaves the input as if it had been read from an extraction.
func findMentions(c *cli.Context, work workFolder, in *corpus.Input, titles map[string]string, settings extractSettings) error {
	var readErr error
	parts, err := putParts(c.Context, work, reviewParts, partShards, func(yield func([]extractor.Review) bool) {
		readErr = extractor.CutShards(c.Context, in.Reviews, in.Texts, titles, yield)
	})
	if err = cmp.Or(err, readErr, work.put(c.Context, settingsFile, settings)); err != nil {
		return err
	}
	cmdline.Notices(c).Printf("extracting on %s, in %s", c.String("runner"), english.Plural(parts, "part", ""))
	learntFile := rulesFile
	if settings.Encoder != "" {
		learntFile = networksFile
	}
	if err := runPipeline(c, func(s beam.Scope) { extractPipeline(s, work, parts, learntFile) }); err != nil {
		return err
	}
	findings := &records.Findings{Titles: titles}
	if findings.Learnt, err = get[[]byte](c.Context, work, learntFile); err != nil {
		return err
	}
	findings.Mentions = func(ctx context.Context, yield func([]byte) error) error {
		return getParts(ctx, work, mentionParts, parts, func(review foundReview) error {
			findings.Add(review.Omitted)
			return yield(review.Mentions)
		})
	}
	records.Set(in, findings)
	return nil
}
