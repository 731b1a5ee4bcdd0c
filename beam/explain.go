package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/cespare/xxhash/v2"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/bincode"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

// The kinds of file that explain writes.
var (
	answersFile = cmdline.NewFileKind("a file of explanations", `^\{.*"item":.*"sentences":\[`)
	badRowsFile = cmdline.NewFileKind("a file of bad rows", `^\{.*"line":\d+,"error":`)
)

func explainCommand() *cli.Command {
	ofOneRequest := func(flag cli.Flag) bool {
		return slices.Contains([]string{"user", "review", "reviews"}, flag.Names()[0])
	}
	return &cli.Command{
		Name:  "explain",
		Usage: "answer a table of requests, as seer explain --batch does",
		Flags: slices.Concat([]cli.Flag{cmdline.ModelFlag()}, cmdline.BatchFlags(), []cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "the `FILE` of explanations, as JSON Lines, gzipped if it ends in .gz"},
			&cli.StringFlag{Name: "bad", TakesFile: true, DefaultText: "--out, with .bad before its extension", Usage: "the `FILE` of the rows that could not be answered"},
		}, slices.DeleteFunc(cmdline.RequestFlags(), ofOneRequest), []cli.Flag{cmdline.JSONFlag(), cmdline.RuntimeFlag()}, runnerFlags()),
		Action: runExplain,
	}
}

// explainReport is what explain prints.
type explainReport struct {
	Requests int    `json:"requests"`
	Answered int    `json:"answered"`
	Bad      int    `json:"bad"`
	BadFile  string `json:"bad_file"`
	// FirstBad is the error of the first bad row.
	FirstBad string `json:"first_bad,omitempty"`
}

func runExplain(c *cli.Context) error {
	if err := cmp.Or(cmdline.Need(c, "model", "batch", "out"), configureRunner(c)); err != nil {
		return err
	}
	out, inputs := c.String("out"), []string{c.String("batch"), c.String("model")}
	report := explainReport{BadFile: cmp.Or(c.String("bad"), badRowsName(out))}
	if samePath(report.BadFile, out) {
		return cmdline.Usagef("--bad and --out name the same file")
	}
	err := publish(c, "out", out, answersFile, func(answers io.Writer) error {
		err := publish(c, "bad", report.BadFile, badRowsFile, func(bad io.Writer) error { return explainTo(c, answers, bad, &report) }, inputs...)
		if err == nil && report.Answered == 0 && report.Bad > 0 {
			return fmt.Errorf("no request could be answered, and %s says why; the first: %s", report.BadFile, report.FirstBad)
		}
		return err
	}, inputs...)
	if err != nil {
		return err
	}
	if report.Bad > 0 {
		cmdline.Notices(c).Printf("%d of %d requests failed, and are in %s; the first: %s", report.Bad, report.Requests, report.BadFile, report.FirstBad)
	}
	return show(c, report, fmt.Sprintf("wrote %s: %s", out, english.Plural(report.Answered, "explanation", "")))
}

// badRowsName returns answers.bad.jsonl.gz for answers.jsonl.gz.
func badRowsName(out string) string {
	extension := filepath.Ext(out)
	if strings.EqualFold(extension, ".gz") {
		extension = filepath.Ext(strings.TrimSuffix(out, extension)) + extension
	}
	return strings.TrimSuffix(out, extension) + ".bad" + extension
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a) // a failure here fails the writing too
	b, _ = filepath.Abs(b)
	return a == b
}

// explainTo has workers answer the batch, and writes the answers and the bad rows in the batch's order.
func explainTo(c *cli.Context, answers, bad io.Writer, report *explainReport) (err error) {
	var copies downloads
	defer copies.close(&err)
	if err := copies.fetchFlags(c, "batch"); err != nil {
		return err
	}
	defaults, err := cmdline.ReadRequest(c)
	if err != nil {
		return err
	}
	job, err := cmdline.BatchJob(c, defaults)
	if err != nil {
		return err
	}
	work, err := newWorkFolder(c)
	if err != nil {
		return err
	}
	defer work.remove(c.Context, &err)
	if err := putExplainSettings(c, work, job); err != nil {
		return err
	}
	parts, err := putRequests(c.Context, work, job, &copies, &report.Requests)
	if err != nil || parts == 0 {
		return err
	}
	cmdline.Notices(c).Printf("explaining %s on %s", english.Plural(report.Requests, "request", ""), c.String("runner"))
	if err := runPipeline(c, func(s beam.Scope) { explainPipeline(s, work, parts, report.Requests) }); err != nil {
		return err
	}
	return writeAnswers(c.Context, work, parts, bufio.NewWriterSize(answers, 1<<20), bufio.NewWriter(bad), report)
}

// putExplainSettings opens the model, so that a wrong one is refused at once, and tells the workers how to answer.
func putExplainSettings(c *cli.Context, work workFolder, job *batch.Job) error {
	settings := explainSettings{
		Model: absolute(c.String("model")), Runtime: absolute(c.String("onnxruntime")),
		Columns: job.Columns, Pass: job.Pass, TimeLimit: job.Defaults.TimeLimit,
	}
	model, err := modelOf(c.Context, work, settings)
	if err != nil {
		return err
	}
	settings.Checksum = bundle.Of(model).Manifest.Checksum
	if settings.Defaults, err = json.Marshal(job.Defaults); err != nil {
		return err
	}
	return work.put(c.Context, settingsFile, settings)
}

// putRequests reads the batch into parts, and counts its rows.
func putRequests(ctx context.Context, work workFolder, job *batch.Job, copies *downloads, rows *int) (parts int, err error) {
	var skipped []string
	var readErr error
	seen := map[uint64]uint64{} // how many rows have asked about an item, by its hash
	parts, err = putParts(ctx, work, requestParts, partRows, func(yield func(keyedRow) bool) {
		skipped, readErr = job.Read(ctx, func(row batch.Row) error {
			item := xxhash.Sum64String(job.Item(&row))
			row.Rename(copies.withURLs)
			numbered := numberedRow{*rows, row}
			if !yield(keyedRow{item + seen[item]/maxRun, bincode.Append(nil, numbered.fields)}) {
				return context.Canceled
			}
			seen[item]++
			*rows++
			return nil
		})
	})
	for _, name := range skipped {
		job.Skipped(copies.withURLs(name))
	}
	return parts, cmp.Or(err, readErr)
}

// writeAnswers copies the workers' answers to the two outputs, and checks that each row has exactly one.
func writeAnswers(ctx context.Context, work workFolder, parts int, answers, bad *bufio.Writer, report *explainReport) error {
	mismatch := func() error {
		return fmt.Errorf("the runner lost or doubled the answer to request %d of %d", report.Answered+report.Bad+1, report.Requests)
	}
	err := getParts(ctx, work, answerParts, parts, func(a numberedAnswer) (err error) {
		switch {
		case a.Number != report.Answered+report.Bad:
			return mismatch()
		case !a.Failed:
			report.Answered++
			_, err = answers.Write(a.JSON)
			return err
		case report.Bad == 0:
			var failure jsonl.Failure
			_ = json.Unmarshal(a.JSON, &failure) // a worker wrote it as one
			report.FirstBad = failure.Error
		}
		report.Bad++
		_, err = bad.Write(a.JSON)
		return err
	})
	if err == nil && report.Answered+report.Bad != report.Requests {
		return mismatch()
	}
	return cmp.Or(err, answers.Flush(), bad.Flush())
}
