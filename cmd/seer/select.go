package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/instance"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/selection"
)

const (
	selectTimeLimit = 10 * time.Second
	// maxInstanceMiB holds a δ matrix of about 3,500 sentences at full precision.
	maxInstanceMiB = 256
)

func selectCommand() *cli.Command {
	return &cli.Command{
		Name:      "select",
		Usage:     "solve selection instances of your own, with texts or a δ matrix",
		ArgsUsage: "INSTANCES.jsonl[.gz]...",
		Description: `Each line is an instance, and gets a line of JSON. The file - is standard input.
{"id":"a", "demand":{"tone":1}, "theta":[0.1], "sentences":[{"review":0, "aspect":"tone", "text":"warm tone"}]}
"delta", a matrix over all the sentences, may stand in for their texts.`,
		Flags: []cli.Flag{
			cmdline.ChoiceFlag("solver", "how to select", "ilp", "greedy"),
			&cli.Float64Flag{Name: "coherence-weight", Value: 1, Usage: "the weight `W` of coherence against representation"},
			&cli.DurationFlag{Name: "time-limit", Value: selectTimeLimit, Usage: "the `TIME` after which an instance settles for its best selection so far"},
			&cli.StringFlag{Name: "write-lp", TakesFile: true, Usage: "also write each instance to `DIR` as ID.lp, for another solver"},
			cmdline.JSONFlag(),
		},
		Action: runSelect,
	}
}

// selected is the record of a solved instance.
type selected struct {
	ID json.RawMessage `json:"id"`
	instance.Choice
	Cost             float64 `json:"cost"`
	CostIsUpperBound bool    `json:"cost_is_upper_bound,omitempty"`
	Optimal          bool    `json:"optimal"`
	Bound            float64 `json:"bound"`
	Gap              float64 `json:"gap"`
	Coherence        float64 `json:"coherence"`
	Representation   float64 `json:"representation"`
	SentenceCost     float64 `json:"sentence_cost"`
	Seconds          float64 `json:"seconds"`
	DeltaSeconds     float64 `json:"delta_seconds"`
	LP               string  `json:"lp,omitempty"`
}

// selectRun is one run of seer select.
type selectRun struct {
	c        *cli.Context
	lp       *lpFolder // nil without --write-lp
	progress func(done, total int)
	tally    jsonl.Tally
	unsure   int
}

func runSelect(c *cli.Context) (err error) {
	switch weight := c.Float64("coherence-weight"); {
	case !c.Args().Present():
		return cmdline.Usagef("a file of instances is needed, or - for standard input; see `%s --help`", c.Command.HelpName)
	case !(weight >= 0 && weight <= selection.MaxCost):
		return cmdline.Usagef("--coherence-weight %v is not a number from 0 to %g", weight, selection.MaxCost)
	case c.Duration("time-limit") <= 0:
		return cmdline.Usagef("--time-limit must be above 0")
	}
	log := cmdline.Notices(c)
	run := selectRun{c: c, progress: log.Step("solving", "instances")}
	if c.IsSet("write-lp") {
		if run.lp, err = newLPFolder(c); err != nil {
			return err
		}
	}
	for _, path := range c.Args().Slice() {
		if err := run.file(path); err != nil {
			return err
		}
	}
	if run.unsure > 0 && c.String("solver") == "ilp" {
		log.Printf("%d of %d instances were not proven optimal within --time-limit %v; see their \"gap\"", run.unsure, run.tally.Lines, c.Duration("time-limit"))
	}
	if run.tally.Lines == 0 {
		return errors.New("the input has no instances")
	}
	return run.tally.Err("instances")
}

// file writes a record for each line of a file that is not blank.
func (run *selectRun) file(path string) error {
	var stopped error // by something that is no line's fault
	write := func(record any) error {
		if stopped = run.c.Err(); stopped == nil {
			stopped = jsonl.Write(run.c.App.Writer, record)
		}
		run.tally.Lines++
		run.progress(run.tally.Lines, 0)
		return stopped
	}
	unreadable := func(err error) error {
		if at := new(table.Error); stopped == nil && errors.As(err, &at) {
			return write(run.tally.Fail(at.File, at.Line, nil, at.Err))
		}
		return cmp.Or(stopped, err)
	}
	opts := table.Options{Stdin: run.c.App.Reader, MaxLine: maxInstanceMiB << 20, Bad: unreadable}
	return table.Lines(path, opts, func(line int, text string) error {
		return write(run.answer([]byte(text), table.Name(path), line))
	})
}

// answer returns the record of one line.
func (run *selectRun) answer(text []byte, file string, line int) any {
	in, err := instance.Parse(text)
	if err == nil {
		if in.ID == nil {
			in.ID = strconv.AppendInt(nil, int64(line), 10)
		}
		var record *selected
		if record, err = run.solve(&in); err == nil {
			return record
		}
	}
	return run.tally.Fail(file, line, in.ID, err)
}

func (run *selectRun) solve(in *instance.Instance) (*selected, error) {
	ctx, cancel := context.WithTimeout(run.c.Context, run.c.Duration("time-limit"))
	defer cancel()
	weight, solve := run.c.Float64("coherence-weight"), selection.Exact
	if run.c.String("solver") == "greedy" {
		solve = selection.Greedy
	}
	start := time.Now()
	problem, err := in.Problem(ctx)
	if err != nil {
		return nil, err
	}
	problem.CoherenceWeight = &weight
	built := time.Now()
	s, err := solve(ctx, problem)
	if err != nil {
		return nil, err
	}
	record := &selected{
		ID: in.ID, Choice: in.Choice(s), Cost: s.Cost.Total, Optimal: s.Optimal, Bound: s.Bound, Gap: s.Gap(),
		Coherence: s.Cost.Coherence, Representation: s.Cost.Representation, SentenceCost: s.Cost.Sentences, CostIsUpperBound: s.CostIsUpperBound,
		Seconds: time.Since(built).Seconds(), DeltaSeconds: built.Sub(start).Seconds(),
	}
	if run.lp != nil {
		if record.LP, err = run.lp.write(in.ID, problem); err != nil {
			return nil, err
		}
	}
	if !s.Optimal {
		run.unsure++
	}
	return record, nil
}
