package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/table"
)

func recommendCommand() *cli.Command {
	return &cli.Command{
		Name:  "recommend",
		Usage: "list the best items for a user, each with its explanation",
		Flags: slices.Concat(
			[]cli.Flag{
				cmdline.ModelFlag(),
				&cli.IntFlag{Name: "top", Value: 5, Usage: "the `N` items to list"},
				&cli.StringSliceFlag{Name: "candidates", Usage: "choose only among the items with these `IDS`, as in A,B,C"},
				&cli.StringFlag{Name: "candidates-file", TakesFile: true, Usage: "choose only among the items in a `FILE`: an id on each line, or a table with an item column"},
			},
			cmdline.RequestFlags(), []cli.Flag{cmdline.JSONFlag(), cmdline.RuntimeFlag()}),
		Action: recommend,
	}
}

func recommend(c *cli.Context) error {
	request, err := cmdline.ReadRequest(c)
	if err != nil {
		return err
	}
	model, release, err := borrowModel(c)
	if err != nil {
		return err
	}
	defer release() //nolint:errcheck // it was only read
	if err := supplyPairModel(c, model); err != nil {
		return err
	}
	ranking, err := rank(c, model, request)
	if errors.Is(err, seer.ErrInvalid) {
		return cmdline.Usagef("%w", err)
	} else if err != nil {
		return err
	}
	tellLeftOut(c, ranking.Unknown, "the model does not have")
	tellLeftOut(c, ranking.Reviewed, "the user has reviewed")
	if len(ranking.Items) == 0 {
		cmdline.Notices(c).Printf("user %q has reviewed every item to choose from, so there is none to recommend", request.User)
	} else {
		cmdline.Tell(c, ranking.Items[0].Explanation.Notices)
	}
	result := struct {
		User string `json:"user"`
		*seer.Ranking
	}{request.User, ranking}
	return show(c, result, func(p *page) {
		for i, item := range ranking.Items {
			if i > 0 {
				p.line("")
			}
			if item.Rating != nil {
				p.line("== %d. %s, predicted rating %.1f", i+1, item.Item, *item.Rating)
			} else {
				p.line("== %d. %s", i+1, item.Item)
			}
			p.explanation(item.Explanation)
		}
	})
}

// rank recommends among the command's candidates, or else among all items.
func rank(c *cli.Context, model *seer.Model, request seer.Request) (*seer.Ranking, error) {
	if !c.IsSet("candidates") && !c.IsSet("candidates-file") {
		items, err := model.Recommend(c.Context, request, c.Int("top"))
		return &seer.Ranking{Items: items}, err
	}
	candidates := cmdline.Listed(c, "candidates")
	if c.IsSet("candidates-file") {
		more, err := readCandidates(c.String("candidates-file"), c.App.Reader, request.User)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, more...)
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("no candidate is given for user %q", request.User)
	}
	ranking, err := model.RecommendAmong(c.Context, request, candidates, c.Int("top"))
	if errors.Is(err, seer.ErrUnknownItem) {
		err = fmt.Errorf("%w; --candidates takes ids, and --candidates-file a file of them", err)
	}
	return ranking, err
}

// readCandidates reads a table's item column, in the user's rows if it has a user column too.
// A file with no item column is a list of ids.
func readCandidates(path string, stdin io.Reader, user string) (ids []string, err error) {
	var seen bytes.Buffer // standard input may be needed twice
	const itemColumn, userColumn = 0, 1
	columns := []table.Column{itemColumn: table.ItemColumn(), userColumn: table.UserColumn()}
	columns[userColumn].Optional = true
	err = table.Read(path, table.Options{Stdin: io.TeeReader(stdin, &seen)}, columns, func(row *table.Row) error {
		if row.Name(userColumn) == "" || row.Text(userColumn) == user {
			ids = append(ids, row.Text(itemColumn))
		}
		return nil
	})
	if wrong, ok := errors.AsType[*table.ColumnsError](err); !ok || len(wrong.Missing) == 0 {
		return ids, err
	}
	noColumn := err
	err = table.Lines(path, table.Options{Stdin: io.MultiReader(&seen, stdin)}, func(_ int, id string) error {
		if strings.ContainsAny(id, ",;\t{") {
			return noColumn // it is a table after all
		}
		ids = append(ids, strings.TrimSpace(id))
		return nil
	})
	if err != nil {
		return nil, noColumn
	}
	return ids, nil
}

func tellLeftOut(c *cli.Context, candidates []string, why string) {
	if len(candidates) > 0 {
		cmdline.Notices(c).Printf("left out %s that %s, such as %q", english.Plural(len(candidates), "candidate", ""), why, candidates[0])
	}
}
