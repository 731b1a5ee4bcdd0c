package cmdline

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
)

// ItemsFlags are the flags of a command that stores titles.
func ItemsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "items", TakesFile: true, Usage: "take the items' titles from `FILE`: Amazon's metadata, or any table of items and titles"},
		&cli.StringSliceFlag{Name: "item-columns", Usage: "that file's names for item and title, as `PAIRS` such as item=sku,title=label"},
	}
}

// ItemsSource returns the file of titles, or "", and the names of its columns.
func ItemsSource(c *cli.Context) (path string, columns corpus.Columns, err error) {
	if columns, err = parsePairs("item-columns", c.StringSlice("item-columns")); err != nil {
		return "", nil, err
	}
	for role := range columns {
		if !slices.Contains([]string{"item", "title"}, role) || !c.IsSet("items") {
			return "", nil, Usagef("--item-columns names the columns item and title of the file that --items gives")
		}
	}
	return c.String("items"), columns, nil
}

// ReadTitles reads the titles of an input's items from the file that --items names. With no such file there are none.
func ReadTitles(c *cli.Context, in *corpus.Input) (titles map[string]string, notices []string, err error) {
	opts, err := InputOptions(c)
	if err != nil {
		return nil, nil, err
	}
	var path string
	if path, opts.Columns, err = ItemsSource(c); err != nil || path == "" {
		return nil, nil, err
	}
	reviewed := map[string]bool{}
	for _, r := range in.Reviews {
		reviewed[r.Item] = true
	}
	return corpus.LoadTitles(c.Context, path, func(item string) bool { return reviewed[item] }, opts)
}
