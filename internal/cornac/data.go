package cornac

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// Files names the files of a data set in cornac's formats.
type Files struct {
	// Ratings and TestRatings, which may be empty, have lines of user,item,rating
	// and perhaps a time.
	Ratings, TestRatings string
	// Tuples has lines of user,item,aspect:opinion:polarity,….
	Tuples string
	// Triples is the held-out polarities, a table of user,item,aspect,positive.
	Triples string
}

// One in validationShare of a user's reviews goes to validation. It is rounded so that
// a user with four gives one, since users with few reviews are a large part of any test.
const validationShare = 5

// builder gathers a corpus.
type builder struct {
	corpus.Corpus
	index map[[2]string]int
	// What was left out, or held out although Ratings has it.
	titles, repeated, moved, heldTuples, unratedTuples int
}

// ReadData returns a data set as a corpus, with notices of what it left out.
// The pairs of Triples and TestRatings are Test, and their only mentions are the
// triples. The last fifth of each user's other ratings is Validation.
func ReadData(ctx context.Context, files Files) (c *corpus.Corpus, notices []string, err error) {
	b := &builder{index: map[[2]string]int{}}
	if err := b.readRatings(ctx, files.Ratings, corpus.Train); err != nil {
		return nil, nil, err
	}
	if files.TestRatings != "" {
		if err := b.readRatings(ctx, files.TestRatings, corpus.Test); err != nil {
			return nil, nil, err
		}
	}
	if err := b.readTriples(ctx, files.Triples); err != nil {
		return nil, nil, err
	}
	held := len(b.Mentions)
	if err := b.readLines(ctx, files.Tuples, b.addTuples); err != nil {
		return nil, nil, err
	}
	if len(b.Mentions) == held {
		return nil, nil, fmt.Errorf("%s has no tuples for the train pairs of %s", files.Tuples, files.Ratings)
	}
	b.splitValidation()
	notice := func(n int, what string) {
		if n > 0 {
			notices = append(notices, fmt.Sprint(what, ": ", n))
		}
	}
	notice(b.titles, "lines above the data, passed over")
	notice(b.repeated, "repeated ratings and triples, of which the last counts")
	notice(b.moved, "train ratings of test pairs, not learnt from")
	notice(b.heldTuples, "lines of tuples of test pairs, not learnt from")
	notice(b.unratedTuples, "lines of tuples with no train rating, not learnt from")
	notice(unseenAspects(b.Mentions[:held], b.Mentions[held:]), "triples whose aspect no train tuple has")
	return &b.Corpus, notices, nil
}

func unseenAspects(test, train []corpus.Mention) (n int) {
	seen := map[string]bool{}
	for _, m := range train {
		seen[m.Aspect] = true
	}
	for _, m := range test {
		if !seen[m.Aspect] {
			n++
		}
	}
	return n
}

// review returns the index of a pair's review, which it adds or holds out as split says.
func (b *builder) review(user, item string, split corpus.Split) int {
	at, ok := b.index[[2]string{user, item}]
	if !ok {
		at = len(b.Reviews)
		b.index[[2]string{user, item}] = at
		b.Reviews = append(b.Reviews, corpus.Review{User: user, Item: item, Time: int64(at), Split: split})
	} else if b.Reviews[at].Split != split {
		b.Reviews[at].Split = split
		b.moved++
	}
	return at
}

func (b *builder) readRatings(ctx context.Context, path string, split corpus.Split) error {
	seen := map[int]bool{}
	return b.readLines(ctx, path, func(cells []string) error {
		if len(cells) < 3 || len(cells) > 4 {
			return fmt.Errorf("%d values, where user,item,rating and perhaps a time belong", len(cells))
		}
		at := b.review(cells[0], cells[1], split)
		if seen[at] {
			b.repeated++
		}
		seen[at] = true
		r := &b.Reviews[at]
		rating, err := number("rating", cells[2])
		r.Rating, r.Rated = rating, true
		if err == nil && len(cells) == 4 {
			var time float64
			time, err = number("time", cells[3])
			r.Time = int64(time)
		}
		return err
	})
}

func (b *builder) readTriples(ctx context.Context, path string) error {
	seen := map[Triple]int{}
	return ReadTriples(ctx, path, table.Column{Name: "positive"}, func(t Triple, row *table.Row, column int) error {
		m := corpus.Mention{Review: b.review(t.User, t.Item, corpus.Test), Aspect: t.Aspect}
		switch x, err := row.Number(column); {
		case x == 1 || strings.EqualFold(row.Text(column), "true"):
			m.Polarity = 1
		case x == 0 && err == nil || strings.EqualFold(row.Text(column), "false"):
			m.Polarity = -1
		default:
			return row.Wrong(column, "is not 1 or 0")
		}
		if at, ok := seen[t]; ok {
			b.Mentions[at] = m
			b.repeated++
		} else {
			seen[t], b.Mentions = len(b.Mentions), append(b.Mentions, m)
		}
		return nil
	})
}

func (b *builder) addTuples(cells []string) error {
	at, ok := b.index[[2]string{cells[0], cells[1]}]
	learnt := ok && b.Reviews[at].Split != corpus.Test
	if !ok {
		b.unratedTuples++
	} else if !learnt {
		b.heldTuples++
	}
	for _, tuple := range slices.DeleteFunc(cells[2:], func(cell string) bool { return cell == "" }) {
		aspect, rest, _ := strings.Cut(tuple, ":")
		colon := strings.LastIndexByte(rest, ':')
		if aspect == "" || colon < 0 {
			return fmt.Errorf("%.60q is not aspect:opinion:polarity", tuple)
		}
		polarity, err := number("polarity", rest[colon+1:])
		if err != nil {
			return err
		}
		m := corpus.Mention{Review: at, Aspect: corpus.Name(aspect), Opinion: corpus.Name(rest[:colon])}
		if polarity != 0 {
			m.Polarity = int8(math.Copysign(1, polarity))
		}
		if learnt {
			b.Mentions = append(b.Mentions, m)
		}
	}
	return nil
}

func (b *builder) splitValidation() {
	byUser := map[string][]*corpus.Review{}
	for k := range b.Reviews {
		if r := &b.Reviews[k]; r.Split == corpus.Train {
			byUser[r.User] = append(byUser[r.User], r)
		}
	}
	for _, own := range byUser {
		slices.SortFunc(own, func(a, b *corpus.Review) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Item, b.Item)) })
		for _, r := range own[len(own)-(len(own)+1)/validationShare:] {
			r.Split = corpus.Validation
		}
	}
}

func number(name, text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s %.60q is not a number", name, text)
	}
	return x, nil
}
