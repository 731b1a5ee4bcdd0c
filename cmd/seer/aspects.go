package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/catalogue"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

// How much of a tree is printed for people to read.
const (
	shownNodes    = 80 // about, unless --min-mentions is given
	shownSynonyms = 2
	shownItems    = 3
	exampleRunes  = 70
)

func aspectsCommand() *cli.Command {
	return &cli.Command{
		Name:  "aspects",
		Usage: "print the tree of what reviewers speak of, or list a model's items",
		Flags: []cli.Flag{
			cmdline.ModelFlag(),
			&cli.StringFlag{Name: "item", Usage: "count only the reviews of the item `ID`"},
			&cli.BoolFlag{Name: "items", Usage: "list the model's items instead", DisableDefaultText: true},
			&cli.StringFlag{Name: "search", Usage: "with --items, list only those whose title or id has the `WORDS`, in any letter case"},
			cmdline.ChoiceFlag("format", "how to print the tree", "text", "json", "graphviz", "outline"),
			&cli.UintFlag{
				Name: "min-mentions", Usage: "leave out the nodes with fewer than `N` mentions",
				DefaultText: fmt.Sprintf("what leaves about %d in text and graphviz", shownNodes),
			},
			cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: aspects,
	}
}

func aspects(c *cli.Context) error {
	format := c.String("format")
	if c.Bool("json") {
		if c.IsSet("format") && format != "json" {
			return cmdline.Usagef("--json and --format %s cannot both be given", format)
		}
		format = "json"
	}
	if c.Bool("items") && (c.IsSet("item") || c.IsSet("min-mentions") || format != "text" && format != "json") {
		return cmdline.Usagef("--items goes only with --model, --search and --json")
	}
	if c.IsSet("search") && !c.Bool("items") {
		return cmdline.Usagef("--search goes only with --items")
	}
	model, release, err := borrowModel(c)
	if err != nil {
		return err
	}
	defer release() //nolint:errcheck // it was only read
	if c.Bool("items") {
		return listItems(c, bundle.Of(model), format)
	}

	whole, err := model.Aspects(c.String("item"), 0)
	if err != nil {
		return withRemedy(c, err)
	}
	least := leastMentions(c, whole, format)
	tree := whole.Prune(least)
	switch format {
	case "json":
		return jsonl.Write(c.App.Writer, tree)
	case "graphviz":
		return writeGraphviz(c.App.Writer, tree)
	case "outline":
		return tree.WriteOutline(c.App.Writer)
	}
	var items []string
	if !c.IsSet("item") {
		if items, _, err = bundle.Of(model).Store(bundle.All).List(bundle.Items); err != nil {
			return err
		}
	}
	return show(c, tree, func(p *page) {
		describeTree(p, tree)
		if hidden := len(mentionCounts(whole)) - len(mentionCounts(tree)); hidden > 0 {
			p.line("%d aspects with fewer than %d mentions are not shown; --min-mentions 1 shows all.", hidden, least)
		}
		if len(items) > 0 {
			p.line("The model has %s, such as %s; --items lists them all.", english.Plural(len(items), "item", ""), strings.Join(items[:min(len(items), shownItems)], ", "))
		}
	})
}

// mentionCounts returns the mentions of each node under the root that has any, in rising order.
func mentionCounts(tree *hierarchy.Summary) (counts []int) {
	for depth, node := range tree.All {
		if depth > 0 && node.Mentions > 0 {
			counts = append(counts, node.Mentions)
		}
	}
	slices.Sort(counts)
	return counts
}

// leastMentions returns how many mentions a node needs to be printed. A category's
// outline keeps even those with none, so that nothing is lost when it is passed back.
func leastMentions(c *cli.Context, tree *hierarchy.Summary, format string) int {
	switch counts := mentionCounts(tree); {
	case c.IsSet("min-mentions"):
		return int(min(c.Uint("min-mentions"), uint(tree.Mentions)+1))
	case format == "outline" && !c.IsSet("item"):
		return 0
	case len(counts) > shownNodes && (format == "text" || format == "graphviz"):
		return counts[len(counts)-shownNodes]
	}
	return 1
}

func describeTree(p *page, tree *hierarchy.Summary) {
	p.row("aspect", "mentions", "+", "-", "sentiment", "example")
	guesses := false
	for depth, node := range tree.All {
		name := strings.Repeat("  ", depth) + corpus.Spoken(node.Name)
		if synonyms := node.Synonyms[:min(len(node.Synonyms), shownSynonyms)]; len(synonyms) > 0 {
			name += " (" + corpus.Spoken(strings.Join(synonyms, ", ")) + ")"
		}
		if node.Unsure {
			name, guesses = name+" ?", true
		}
		example := []rune(node.Example)
		if len(example) > exampleRunes {
			example = append(example[:exampleRunes-1], '…')
		}
		p.row(name, node.Mentions, node.Positive, node.Negative, fmt.Sprintf("%+.2f", node.Sentiment), string(example))
	}
	p.line("")
	if guesses {
		p.line("? marks a guess, which does not count towards its parent, here or in explanations.")
	}
}

func listItems(c *cli.Context, model *bundle.Bundle, format string) error {
	all, err := catalogue.Read(model.Store(bundle.All))
	if err != nil {
		return err
	}
	items := all.Search(c.String("search"))
	list := struct {
		Items  []string          `json:"items"`
		Titles map[string]string `json:"titles,omitempty"`
	}{items, all.Titles(items)}
	if len(items) == 0 {
		cmdline.Notices(c).Printf("no item has %q in its title or id", c.String("search"))
	}
	if format == "json" {
		return jsonl.Write(c.App.Writer, list)
	}
	return show(c, list, func(p *page) {
		for _, item := range items {
			if len(list.Titles) > 0 {
				p.row(item, list.Titles[item])
			} else {
				p.row(item)
			}
		}
	})
}
