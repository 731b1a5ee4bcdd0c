package cmdline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
)

// RequestFlags say for whom and how to explain.
func RequestFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "user", Usage: "the user's `ID`"},
		&cli.StringSliceFlag{Name: "aspects", Usage: "the `DEMAND`, as in sound,price:2 (default: what the user cares about most)"},
		&cli.IntFlag{Name: "sentences", Value: seer.DefaultSentences, Usage: "the `N` aspects to explain where there is no demand"},
		&cli.StringSliceFlag{Name: "review", KeepSpace: true, Usage: "the `TEXT` of a review by a new user; may be repeated"},
		&cli.StringFlag{Name: "reviews", TakesFile: true, Usage: "a `FILE` of a new user's reviews, with a text column and perhaps item and rating"},
		ChoiceFlag("solver", "how to select", string(seer.ILP), string(seer.Greedy)),
		ChoiceFlag("substitute", "how to reword opinions", string(seer.Faithful), string(seer.Paper), string(seer.Off)),
		ChoiceFlag("delta", "how δ compares two sentences", string(seer.TFIDF), string(seer.Network), string(seer.Encoder), string(seer.SSE), string(seer.ESIM)),
		&cli.BoolFlag{Name: "exact-aspects", DisableDefaultText: true, Usage: "meet a demand only from the very word, as the paper does"},
		&cli.IntFlag{Name: "min-support", Value: 1, Usage: "show only verdicts that at least `N` reviews give"},
		&cli.BoolFlag{Name: "fill", DisableDefaultText: true, Usage: "give an unmet place to the best sentence on another aspect"},
		&cli.Float64Flag{Name: "coherence-weight", Value: 1, Usage: "the weight `W` of coherence against representation"},
		&cli.Float64Flag{Name: "sentence-weight", Value: 1, Usage: "the weight `W` of each sentence's own cost; 0 is the paper's objective"},
		&cli.DurationFlag{Name: "time-limit", Value: seer.DefaultTimeLimit, Usage: "the `TIME` after which a request settles for its best selection so far"},
		&cli.BoolFlag{Name: "sources", DisableDefaultText: true, Usage: "show the review around each sentence"},
	}
}

// ReadRequest returns the request that RequestFlags and --item describe.
func ReadRequest(c *cli.Context) (r seer.Request, err error) {
	r = seer.Request{User: c.String("user"), Item: c.String("item"), Options: seer.Options{
		Solver: seer.Solver(c.String("solver")), Substitute: seer.Substitution(c.String("substitute")), Delta: seer.Delta(c.String("delta")),
		Sentences: c.Int("sentences"), ExactAspects: c.Bool("exact-aspects"), Sources: c.Bool("sources"),
		CoherenceWeight: new(c.Float64("coherence-weight")), SentenceWeight: new(c.Float64("sentence-weight")),
		TimeLimit: c.Duration("time-limit"), MinSupport: c.Int("min-support"), Fill: c.Bool("fill"),
	}}
	if r.Sentences == 0 || r.TimeLimit == 0 {
		return r, Usagef("--sentences and --time-limit must be above 0")
	}
	if c.IsSet("aspects") {
		if r.Demand, err = parseDemand(strings.Join(c.StringSlice("aspects"), ",")); err != nil {
			return r, err
		}
	}
	if err := (&seer.Request{Item: "any", Demand: r.Demand, Options: r.Options}).Validate(); err != nil {
		return r, usageError{err}
	}
	if c.IsSet("reviews") {
		if r.Reviews, err = readOwnReviews(c); err != nil {
			return r, err
		}
	}
	for _, text := range c.StringSlice("review") {
		r.Reviews = append(r.Reviews, seer.Review{Text: text})
	}
	return r, nil
}

func readOwnReviews(c *cli.Context) (reviews []seer.Review, err error) {
	path := c.String("reviews")
	err = corpus.ReadUserReviews(path, c.App.Reader, func(review corpus.Review, text string) {
		reviews = append(reviews, seer.Review{Text: text, Item: review.Item})
		if review.Rated {
			reviews[len(reviews)-1].Rating = &review.Rating
		}
	})
	if err == nil && len(reviews) == 0 {
		err = fmt.Errorf("%s has no reviews", path)
	}
	return reviews, err
}

// parseDemand reads "sound,price:2". An aspect that is named twice gets the sum.
func parseDemand(text string) (map[string]int, error) {
	demand := map[string]int{}
	for part := range strings.SplitSeq(text, ",") {
		aspect, count, counted := strings.Cut(part, ":")
		aspect, n := strings.ToLower(strings.TrimSpace(aspect)), 1
		if counted {
			var err error
			if n, err = strconv.Atoi(strings.TrimSpace(count)); err != nil || n < 1 {
				return nil, Usagef("--aspects: %q is not a number of sentences above 0; write it as in sound,price:2", count)
			}
		}
		if aspect != "" || counted {
			demand[aspect] += min(n, seer.MaxDemand+1)
		}
	}
	if len(demand) == 0 {
		return nil, Usagef("--aspects names no aspect; write it as in sound,price:2")
	}
	return demand, nil
}
