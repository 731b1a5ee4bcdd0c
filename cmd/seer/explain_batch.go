package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

func explainBatch(c *cli.Context, model *seer.Model, defaults seer.Request) error {
	job, err := cmdline.BatchJob(c, defaults)
	if err != nil {
		return err
	}
	job.Model = model
	return job.Run(c.Context, c.App.Writer)
}

// idColumnsCommand lets the Python package send only two columns of a frame as its batch.
func idColumnsCommand() *cli.Command {
	return &cli.Command{
		Name: "id-columns", Hidden: true, Usage: "name the user's and the item's column of the table on standard input",
		Flags: []cli.Flag{&cli.StringSliceFlag{Name: "columns"}},
		Action: func(c *cli.Context) error {
			columns, err := cmdline.BatchColumns(c)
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
