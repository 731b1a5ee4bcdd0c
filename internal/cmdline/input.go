package cmdline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/progress"
)

// InputFlags are the flags of a command that calls LoadInput.
func InputFlags() []cli.Flag {
	return append(ReadingFlags(),
		&cli.StringFlag{Name: "split", Value: "60,20,20", Usage: "the `SHARES` of train, validation and test"},
		&cli.IntFlag{Name: "min-reviews", Value: 1, Usage: "keep only users and items with `N` reviews; the paper has 5"})
}

// ReadingFlags are those of InputFlags that say how to read a file.
func ReadingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "columns", Usage: "the input's names for user, item, text, rating, time and title, as `PAIRS` such as user=critic,text=quote"},
		&cli.StringFlag{Name: "encoding", DefaultText: "utf-8", Usage: "the input's encoding `NAME`, such as windows-1252"},
		&cli.BoolFlag{Name: "backslash-escapes", Usage: `read \" in a CSV file as a quote, as Spark and MySQL write it`, DisableDefaultText: true},
		&cli.StringSliceFlag{Name: "rating-words", Usage: "the numbers of ratings that are words, as `PAIRS` such as good=5,bad=1"},
		ChoiceFlag("dates", "how to read 03/04/2021", "auto", "day-first", "month-first"),
		&cli.BoolFlag{Name: "skip-bad", Usage: "pass over malformed rows, and count them", DisableDefaultText: true},
	}
}

// InputOptions returns the options that InputFlags or ReadingFlags give.
func InputOptions(c *cli.Context) (opts corpus.Options, err error) {
	opts = corpus.Options{
		Stdin:            c.App.Reader,
		Encoding:         c.String("encoding"),
		Dates:            map[string]corpus.DateOrder{"day-first": corpus.DayFirst, "month-first": corpus.MonthFirst}[c.String("dates")],
		BackslashEscapes: c.Bool("backslash-escapes"),
		SkipBad:          c.Bool("skip-bad"),
		MinReviews:       c.Int("min-reviews"),
	}
	if opts.Columns, err = parsePairs("columns", c.StringSlice("columns")); err != nil {
		return opts, err
	}
	if opts.RatingWords, err = parseRatingWords(c.StringSlice("rating-words")); err != nil {
		return opts, err
	}
	if c.IsSet("split") {
		if opts.Shares, err = parseShares(c.String("split")); err != nil {
			return opts, err
		}
	}
	if c.IsSet("min-reviews") && opts.MinReviews < 1 {
		return opts, Usagef("--min-reviews %d is less than 1", opts.MinReviews)
	}
	if err := opts.Check(); err != nil {
		return opts, Usagef("--%w", err) // each of its errors starts with the flag's name
	}
	return opts, nil
}

// parsePairs reads a flag's lists such as "user=critic,text=quote", with the keys in lower case.
func parsePairs(flag string, lists []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, list := range lists {
		for pair := range strings.SplitSeq(list, ",") {
			key, value, ok := strings.Cut(pair, "=")
			key = strings.ToLower(strings.TrimSpace(key))
			if _, twice := pairs[key]; twice {
				return nil, Usagef("--%s: %q is given twice", flag, key)
			} else if !ok {
				return nil, Usagef("--%s: %q is not a pair with = in it", flag, pair)
			}
			pairs[key] = strings.TrimSpace(value)
		}
	}
	return pairs, nil
}

// parseRatingWords reads lists such as "good=5,bad=1".
func parseRatingWords(lists []string) (map[string]float64, error) {
	pairs, err := parsePairs("rating-words", lists)
	if err != nil {
		return nil, err
	}
	words := map[string]float64{}
	for word, number := range pairs {
		if words[word], err = strconv.ParseFloat(number, 64); err != nil {
			return nil, Usagef("--rating-words: %q is given %q, which is not a number", word, number)
		}
	}
	return words, nil
}

// parseShares reads "80,10,10", "0.8,0.1,0.1" or "8:1:1".
func parseShares(text string) (shares corpus.Shares, err error) {
	numbers := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",:/% ", r) })
	if _, err := fmt.Sscanln(strings.Join(numbers, " "), &shares[0], &shares[1], &shares[2]); err != nil || shares[corpus.Train] == 0 {
		return shares, Usagef("--split %q is not three shares for train, validation and test, such as 60,20,20", text)
	}
	return shares, nil
}

// ReviewPaths returns the files that a command's arguments name, or else "-" for standard input.
func ReviewPaths(c *cli.Context) []string {
	if c.NArg() == 0 {
		return []string{"-"}
	}
	return c.Args().Slice()
}

// InputSource returns what a command is to read, and how. It does not wait for a terminal.
func InputSource(c *cli.Context) ([]string, corpus.Options, error) {
	opts, err := InputOptions(c)
	if stdin, ok := c.App.Reader.(interruptible); err == nil && c.NArg() == 0 && ok && progress.IsTerminal(stdin.file) {
		err = Usagef("a file of reviews is needed; see `%s --help`", c.Command.HelpName)
	}
	return ReviewPaths(c), opts, err
}

// LoadInput reads a command's reviews, and says on stderr what it read. The caller closes the result.
func LoadInput(c *cli.Context) (*corpus.Input, error) {
	paths, opts, err := InputSource(c)
	if err != nil {
		return nil, err
	}
	log := Notices(c)
	opts.Progress = log.Step("reading", "rows")
	in, err := corpus.Load(c.Context, paths, opts)
	if err != nil {
		return nil, err
	}
	Tell(c, in.Summary.Lines())
	NoteUnusedSplit(c, in)
	return in, nil
}

// NoteUnusedSplit says so if --split was given for an input that is split already.
func NoteUnusedSplit(c *cli.Context, in *corpus.Input) {
	if in.Summary.SplitGiven && c.IsSet("split") {
		Notices(c).Printf("--split is not used, since the profile has its own split; give it to seer extract")
	} else if in.Summary.Extraction != "" && c.IsSet("split") {
		Notices(c).Printf("--split is not used, since the extraction has the split that it was made with")
	}
}
