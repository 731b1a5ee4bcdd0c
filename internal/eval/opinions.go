package eval

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/models"
)

// opinionChunk is how many sentences are ranked between reports of progress.
const opinionChunk = 4096

// OpinionOptions says how to score opinion ranking.
type OpinionOptions struct {
	// Runtime is the onnxruntime library or its folder, or "" to look for it.
	Runtime string
	// Seed is that of the bootstrap.
	Seed uint64
	// Log may be nil.
	Log *progress.Log
}

// OpinionScores says how high a model ranks the hidden opinion of each test
// sentence, among all the opinions seen in train. Ties count against it.
type OpinionScores struct {
	Recipe    string `json:"recipe"`
	Context   string `json:"context"`
	Sentiment string `json:"sentiment"`
	// Sample is nil if the whole model was read.
	Sample *Sample `json:"sample,omitempty"`
	// RankScores are the product's: the network with its priors, if it has any.
	RankScores
	Candidates int        `json:"candidates"`
	Network    RankScores `json:"network"`
	// Priors is nil for a model without any.
	Priors *RankScores `json:"priors,omitempty"`
	// AspectFrequency ranks by use with the sentence's aspect, and then as
	// Frequency does, by use with any.
	AspectFrequency RankScores `json:"aspect_frequency"`
	Frequency       RankScores `json:"frequency"`
	// Evaluative has the product's scores on the sentences whose opinion mostly
	// has a polarity in train.
	Evaluative RankScores `json:"evaluative"`
	// Aspects has the aspect with the most sentences first.
	Aspects []AspectRanks `json:"aspects"`

	slots []opinionSlot
	ranks []infer.Ranks
}

// opinionSlot identifies a test sentence's hidden opinion.
type opinionSlot struct{ user, item, aspect, opinion string }

// RankScores sums up the ranks of some sentences' opinions.
type RankScores struct {
	Sentences  int    `json:"sentences"`
	MRR        Figure `json:"mrr"`
	RecallAt1  Figure `json:"recall_at_1"`
	RecallAt5  Figure `json:"recall_at_5"`
	RecallAt10 Figure `json:"recall_at_10"`
	// Intervals has a 95% bootstrap interval for each of those four, by its key.
	Intervals map[string]*metrics.Interval `json:"intervals"`
	Reasons   Reasons                      `json:"unmeasured,omitempty"`
}

// AspectRanks has the product's scores on one aspect, beside the MRR of AspectFrequency.
type AspectRanks struct {
	Aspect       string  `json:"aspect"`
	Sentences    int     `json:"sentences"`
	MRR          Figure  `json:"mrr"`
	RecallAt10   Figure  `json:"recall_at_10"`
	FrequencyMRR Figure  `json:"frequency_mrr"`
	Reasons      Reasons `json:"unmeasured,omitempty"`
}

func scoreRanks(ranks []int, seed uint64) RankScores {
	s := RankScores{Sentences: len(ranks), Intervals: map[string]*metrics.Interval{}}
	measure := func(key string, values []float64) (mean Figure) {
		mean, s.Intervals[key] = s.Reasons.mean(key, values, "such test sentences", seed)
		return mean
	}
	s.MRR = measure("mrr", metrics.ReciprocalRanks(ranks))
	s.RecallAt1 = measure("recall_at_1", metrics.Hits(ranks, 1))
	s.RecallAt5 = measure("recall_at_5", metrics.Hits(ranks, 5))
	s.RecallAt10 = measure("recall_at_10", metrics.Hits(ranks, 10))
	return s
}

// Opinions scores a model on its test sentences. The network is told each one's
// aspect and predicted sentiment, and everything else comes from train alone.
func Opinions(ctx context.Context, data *Data, opts OpinionOptions) (*OpinionScores, error) {
	b, c := data.folder, &data.Corpus
	tests := data.Sample.scored(c, corpus.Test)
	if !slices.ContainsFunc(c.Reviews, func(r corpus.Review) bool { return r.Split == corpus.Test }) {
		return nil, errors.New("the model has no test sentence; train on more reviews, or with a larger test share in --split")
	}
	sentiment, err := b.Fitted(bundle.TrainOnly)
	if err != nil {
		return nil, err
	}
	ranker, err := infer.Open(b.Bytes(bundle.Network), b.Bytes(bundle.Vocabulary), infer.Options{Runtime: opts.Runtime})
	if err != nil {
		return nil, err
	}
	defer ranker.Close() //nolint:errcheck // the ranks are in memory by then
	tables, train := ranker.Tables(), c.Only(corpus.Train)
	s := &OpinionScores{Recipe: tables.Recipe, Context: string(tables.Context), Candidates: len(tables.Opinions()), Sample: data.Sample}
	var settings models.Settings
	if err := json.Unmarshal(b.Manifest.Settings["sentiment"], &settings); err != nil {
		return nil, fmt.Errorf("the manifest's sentiment settings: %w", err)
	}
	s.Sentiment = string(settings.Kind)
	userHistory, itemHistory := ranker.Histories(train)
	report := opts.Log.Step("ranking opinions", "sentences")
	for part := range slices.Chunk(tests, opinionChunk) {
		queries, opinions := make([]infer.Query, len(part)), make([]string, len(part))
		for i, m := range part {
			r := &c.Reviews[m.Review]
			q := infer.Query{Text: m.Text, Slot: m.Slot(), Aspect: m.Aspect, User: userHistory(r.User), Item: itemHistory(r.Item)}
			q.Z, q.Sentiment = sentiment.Z(r.User, r.Item, m.Aspect)
			queries[i], opinions[i] = q, m.Opinion
			s.slots = append(s.slots, opinionSlot{r.User, r.Item, m.Aspect, m.Opinion})
		}
		ranks, err := ranker.Rank(ctx, queries, opinions)
		if err != nil {
			return nil, err
		}
		s.ranks = append(s.ranks, ranks...)
		report(len(s.ranks), len(tests))
	}
	s.summarise(tables, train.Mentions, opts.Seed)
	return s, nil
}

func (s *OpinionScores) summarise(tables *infer.Tables, train []corpus.Mention, seed uint64) {
	var combined, priors, evaluative, byAspect, byFrequency []int
	frequencies, places := countOpinions(train), map[string][]int{}
	for i, slot := range s.slots {
		combined, priors = append(combined, s.ranks[i].Combined), append(priors, s.ranks[i].Priors)
		if k, _ := tables.Opinion(tables.Word(slot.opinion)); tables.Polarity[k] != 0 {
			evaluative = append(evaluative, s.ranks[i].Combined)
		}
		byAspect = append(byAspect, frequencies.rank(slot.aspect, slot.opinion))
		byFrequency = append(byFrequency, frequencies.rank("", slot.opinion))
		places[slot.aspect] = append(places[slot.aspect], i)
	}
	s.RankScores, s.Network, s.Evaluative = scoreRanks(combined, seed), scoreRanks(s.networkRanks(), seed), scoreRanks(evaluative, seed)
	s.AspectFrequency, s.Frequency = scoreRanks(byAspect, seed), scoreRanks(byFrequency, seed)
	if tables.Priors != nil {
		s.Priors = new(scoreRanks(priors, seed))
	}
	for aspect, indexes := range places {
		var ours, theirs []int
		for _, i := range indexes {
			ours, theirs = append(ours, combined[i]), append(theirs, byAspect[i])
		}
		a, reason := AspectRanks{Aspect: aspect, Sentences: len(ours)}, tooFew(len(ours), "test sentences on the aspect")
		a.MRR, a.RecallAt10 = a.Reasons.figure("mrr", metrics.MRR(ours), reason), a.Reasons.figure("recall_at_10", metrics.RecallAt(ours, 10), reason)
		a.FrequencyMRR = a.Reasons.figure("frequency_mrr", metrics.MRR(theirs), reason)
		s.Aspects = append(s.Aspects, a)
	}
	slices.SortFunc(s.Aspects, func(a, b AspectRanks) int { return cmp.Or(b.Sentences-a.Sentences, cmp.Compare(a.Aspect, b.Aspect)) })
}

func (s *OpinionScores) networkRanks() []int {
	ranks := make([]int, len(s.ranks))
	for i, r := range s.ranks {
		ranks[i] = r.Network
	}
	return ranks
}

// Dump writes the product's rank of each test sentence's opinion as CSV.
func (s *OpinionScores) Dump(w io.Writer) error {
	rows := [][]string{{"user", "item", "aspect", "opinion", "rank"}}
	for i, slot := range s.slots {
		rows = append(rows, []string{
			plain.Cell(slot.user), plain.Cell(slot.item), plain.Cell(slot.aspect), plain.Cell(slot.opinion), strconv.Itoa(s.ranks[i].Combined),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// OpinionTest has the one-tailed paired t-tests of whether one model's network,
// alone, ranks better than another's.
type OpinionTest struct {
	MRR        Figure  `json:"p_mrr"`
	RecallAt10 Figure  `json:"p_recall_at_10"`
	Reasons    Reasons `json:"unmeasured,omitempty"`
}

// Beats tests s against the scores of another model on the same sentences.
func (s *OpinionScores) Beats(other *OpinionScores) (OpinionTest, error) {
	if !slices.Equal(s.slots, other.slots) || s.Candidates != other.Candidates {
		return OpinionTest{}, errors.New("their test sentences or candidates differ, so they cannot be paired; train them on one input with one split")
	}
	ours, theirs := s.networkRanks(), other.networkRanks()
	var t OpinionTest
	reason := tooFew(len(ours), "test sentences")
	t.MRR = t.Reasons.figure("p_mrr", metrics.PairedT(metrics.ReciprocalRanks(ours), metrics.ReciprocalRanks(theirs)), reason)
	t.RecallAt10 = t.Reasons.figure("p_recall_at_10", metrics.PairedT(metrics.Hits(ours, 10), metrics.Hits(theirs, 10)), reason)
	return t, nil
}
