package cmdline

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/batch"
	"github.com/seer-toolkit/seer/internal/table"
)

// BatchFlags say how to read a file of requests.
func BatchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "batch", TakesFile: true, Usage: "answer each row of a `FILE`, or of - for standard input: JSON requests, or a table of users and items"},
		&cli.StringSliceFlag{Name: "columns", Usage: "the batch's names for user and item, as `PAIRS` such as user=uid,item=iid"},
		&cli.StringSliceFlag{Name: "pass", Usage: "the `KEYS` of JSON requests to repeat in their answers, beside " + strings.Join(batch.UsualKeys, ", ")},
		&cli.StringFlag{Name: "encoding", DefaultText: "utf-8", Usage: "the batch's encoding `NAME`, such as windows-1252"},
	}
}

// CheckExplainFlags refuses the flags of a batch on one request, and the reverse.
func CheckExplainFlags(c *cli.Context) error {
	refused, why := []string{"user", "item", "review", "reviews"}, "does not go with --batch, whose rows each have their own"
	if !c.IsSet("batch") {
		if c.String("item") == "" {
			return Usagef("--item or --batch is needed; see `seer explain --help`")
		}
		refused, why = []string{"columns", "pass", "encoding"}, "goes only with --batch"
	}
	for _, name := range refused {
		if c.IsSet(name) {
			return Usagef("--%s %s", name, why)
		}
	}
	return nil
}

// BatchJob returns the job that BatchFlags describe, without its Model.
func BatchJob(c *cli.Context, defaults seer.Request) (*batch.Job, error) {
	columns, err := BatchColumns(c)
	if err != nil {
		return nil, err
	}
	if err := table.CheckEncoding(c.String("encoding")); err != nil {
		return nil, Usagef("--%w", err)
	}
	return &batch.Job{
		Path: c.String("batch"), Stdin: c.App.Reader, Encoding: c.String("encoding"),
		Columns: columns, Pass: Listed(c, "pass"), Defaults: defaults,
		Progress: Notices(c).Step("explaining", "requests"),
		Skipped:  func(name string) { Notices(c).Printf("skipped %s", name) },
	}, nil
}

// BatchColumns returns the batch's names for the user's and the item's column.
func BatchColumns(c *cli.Context) (map[string]string, error) {
	columns, err := parsePairs("columns", c.StringSlice("columns"))
	for role, name := range columns {
		if role != "user" && (role != "item" || name == "") {
			return nil, Usagef("--columns takes user=NAME and item=NAME here, and got %s=%s", role, name)
		}
	}
	return columns, err
}
