package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
)

func recommendCommand() *cli.Command {
	return &cli.Command{
		Name:  "recommend",
		Usage: "list the best items for a user, each with its explanation",
		Flags: slices.Concat(
			[]cli.Flag{modelFlag(), &cli.IntFlag{Name: "top", Value: 5, Usage: "the `N` items to list"}},
			requestFlags(), []cli.Flag{jsonFlag(), runtimeFlag()}),
		Action: recommend,
	}
}

func recommend(c *cli.Context) error {
	request, err := readRequest(c)
	if err != nil {
		return err
	}
	model, err := openModel(c)
	if err != nil {
		return err
	}
	defer model.Close()
	items, err := model.Recommend(c.Context, request, c.Int("top"))
	if errors.Is(err, seer.ErrInvalid) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if len(items) == 0 {
		notices(c).Printf("user %q has reviewed every item, so there is none to recommend", request.User)
	} else {
		tell(c, items[0].Explanation.Notices)
	}
	result := struct {
		User  string                `json:"user"`
		Items []seer.Recommendation `json:"items"`
	}{request.User, items}
	return show(c, result, func(p *page) {
		for i, item := range items {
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
