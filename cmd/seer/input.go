package main

import (
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// inputFlags are the flags of a command that calls loadInput.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "columns", Usage: "the input's names for user, item, text, rating, time and title, as `PAIRS` such as user=critic,text=quote"},
		&cli.StringFlag{Name: "encoding", DefaultText: "utf-8", Usage: "the input's encoding `NAME`, such as windows-1252"},
		choiceFlag("dates", "how to read 03/04/2021", "auto", "day-first", "month-first"),
		&cli.BoolFlag{Name: "skip-bad", Usage: "pass over malformed rows, and count them", DisableDefaultText: true},
		&cli.StringFlag{Name: "split", Value: "60,20,20", Usage: "the `SHARES` of train, validation and test"},
		&cli.IntFlag{Name: "min-reviews", Value: 1, Usage: "keep only users and items with `N` reviews; the paper has 5"},
	}
}

func inputOptions(c *cli.Context) (opts corpus.Options, err error) {
	opts = corpus.Options{
		Stdin:      c.App.Reader,
		Encoding:   c.String("encoding"),
		Dates:      map[string]corpus.DateOrder{"day-first": corpus.DayFirst, "month-first": corpus.MonthFirst}[c.String("dates")],
		SkipBad:    c.Bool("skip-bad"),
		MinReviews: c.Int("min-reviews"),
	}
	if c.IsSet("columns") {
		if opts.Columns, err = corpus.ParseColumns(strings.Join(c.StringSlice("columns"), ",")); err != nil {
			return opts, usagef("--columns: %w", err)
		}
	}
	if err := table.CheckEncoding(opts.Encoding); err != nil {
		return opts, usagef("--encoding %w", err)
	}
	if opts.Shares, err = corpus.ParseShares(c.String("split")); err != nil {
		return opts, usagef("--split %w", err)
	}
	if opts.MinReviews < 1 {
		return opts, usagef("--min-reviews %d is less than 1", opts.MinReviews)
	}
	return opts, nil
}

// reviewPaths returns the files that a command's arguments name, or else "-" for standard input.
func reviewPaths(c *cli.Context) []string {
	if c.NArg() == 0 {
		return []string{"-"}
	}
	return c.Args().Slice()
}

// inputSource returns what a command is to read, and how. It does not wait for a terminal.
func inputSource(c *cli.Context) ([]string, corpus.Options, error) {
	opts, err := inputOptions(c)
	if stdin, ok := c.App.Reader.(interruptible); err == nil && c.NArg() == 0 && ok && term.IsTerminal(int(stdin.file.Fd())) {
		err = usagef("a file of reviews is needed; see `%s --help`", c.Command.HelpName)
	}
	return reviewPaths(c), opts, err
}

// loadInput reads a command's reviews, and says on stderr what it read. The caller closes the result.
func loadInput(c *cli.Context) (*corpus.Input, error) {
	paths, opts, err := inputSource(c)
	if err != nil {
		return nil, err
	}
	log := notices(c)
	opts.Progress = log.Step("reading", "rows")
	in, err := corpus.Load(c.Context, paths, opts)
	if err != nil {
		return nil, err
	}
	for _, line := range in.Summary.Lines() {
		log.Printf("%s", line)
	}
	noteUnusedSplit(c, in)
	return in, nil
}

func noteUnusedSplit(c *cli.Context, in *corpus.Input) {
	if in.Summary.SplitGiven && c.IsSet("split") {
		notices(c).Printf("--split is not used, since the profile has its own split; give it to seer extract")
	}
}
