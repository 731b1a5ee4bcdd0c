package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/table"
)

func batchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "batch", TakesFile: true, Usage: "answer each row of a `FILE`, or of - for standard input: JSON requests, or a table of users and items"},
		&cli.StringSliceFlag{Name: "columns", Usage: "the batch's names for user and item, as `PAIRS` such as user=uid,item=iid"},
		&cli.StringSliceFlag{Name: "pass", Usage: "the `KEYS` of JSON requests to repeat in their answers, beside " + strings.Join(batch.UsualKeys, ", ")},
		&cli.StringFlag{Name: "encoding", DefaultText: "utf-8", Usage: "the batch's encoding `NAME`, such as windows-1252"},
	}
}

// checkExplainFlags refuses the flags of a batch on one request, and the reverse.
func checkExplainFlags(c *cli.Context) error {
	refused, why := []string{"user", "item", "review", "reviews"}, "does not go with --batch, whose rows each have their own"
	if !c.IsSet("batch") {
		if c.String("item") == "" {
			return usagef("--item or --batch is needed; see `seer explain --help`")
		}
		refused, why = []string{"columns", "pass", "encoding"}, "goes only with --batch"
	}
	for _, name := range refused {
		if c.IsSet(name) {
			return usagef("--%s %s", name, why)
		}
	}
	return nil
}

func explainBatch(c *cli.Context, model *seer.Model, defaults seer.Request) error {
	columns, err := batchColumns(c)
	if err != nil {
		return err
	}
	if err := table.CheckEncoding(c.String("encoding")); err != nil {
		return usagef("--%w", err)
	}
	job := batch.Job{
		Model: model, Path: c.String("batch"), Stdin: c.App.Reader, Encoding: c.String("encoding"),
		Columns: columns, Pass: listed(c, "pass"), Defaults: defaults,
		Progress: notices(c).Step("explaining", "requests"),
		Skipped:  func(name string) { notices(c).Printf("skipped %s", name) },
	}
	return job.Run(c.Context, c.App.Writer)
}

func batchColumns(c *cli.Context) (map[string]string, error) {
	columns, err := parsePairs("columns", c.StringSlice("columns"))
	for role, name := range columns {
		if role != "user" && (role != "item" || name == "") {
			return nil, usagef("--columns takes user=NAME and item=NAME here, and got %s=%s", role, name)
		}
	}
	return columns, err
}

// idColumnsCommand lets the Python package send only two columns of a frame as its batch.
func idColumnsCommand() *cli.Command {
	return &cli.Command{
		Name: "id-columns", Hidden: true, Usage: "name the user's and the item's column of the table on standard input",
		Flags: []cli.Flag{&cli.StringSliceFlag{Name: "columns"}},
		Action: func(c *cli.Context) error {
			columns, err := batchColumns(c)
			if err != nil {
				return err
			}
			user, item, err := (&batch.Job{Path: "-", Stdin: c.App.Reader, Columns: columns}).IDColumns()
			if err != nil {
				return err
			}
			return jsonl.Write(c.App.Writer, map[string]string{"user": user, "item": item})
		},
	}
}
