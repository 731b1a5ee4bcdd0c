package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/explain/substitute"
)

func completeCommand() *cli.Command {
	return &cli.Command{
		Name:      "complete",
		Usage:     "rank the opinions that could fill the [] in a sentence",
		ArgsUsage: `"this is a [] guitar"`,
		Flags: []cli.Flag{
			cmdline.ModelFlag(),
			&cli.StringFlag{Name: "aspect", Usage: "the `ASPECT` that the opinion is of"},
			&cli.Float64Flag{Name: "sentiment", Usage: "the sentiment `S`, from -1 to 1", DefaultText: "the predicted one"},
			&cli.StringFlag{Name: "user", Usage: "word it as the user with this `ID` would"},
			&cli.StringFlag{Name: "item", Usage: "word it as reviewers of the item with this `ID` do"},
			&cli.IntFlag{Name: "top", Value: substitute.TopWords, Usage: "list `N` words"},
			cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: completeSentence,
	}
}

func completeSentence(c *cli.Context) error {
	completion := seer.Completion{
		Text: strings.Join(c.Args().Slice(), " "), Aspect: c.String("aspect"), User: c.String("user"), Item: c.String("item"), Top: c.Int("top"),
	}
	if c.IsSet("sentiment") {
		completion.Sentiment = new(c.Float64("sentiment"))
	}
	if completion.Top == 0 {
		return cmdline.Usagef("--top must be above 0")
	}
	if err := completion.Validate(); err != nil {
		return cmdline.Usagef("%w", err)
	}
	model, release, err := borrowModel(c)
	if err != nil {
		return err
	}
	defer release() //nolint:errcheck // it was only read
	done, err := model.Complete(c.Context, completion)
	if err != nil {
		return withRemedy(c, err)
	}
	cmdline.Tell(c, done.Notices)
	return show(c, done, func(p *page) {
		for _, opinion := range done.Opinions {
			p.row(corpus.Spoken(opinion.Word), float64(opinion.Score))
		}
	})
}
