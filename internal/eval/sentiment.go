package eval

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/metrics"
	"github.com/seer-toolkit/seer/internal/plain"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/models"
)

// SentimentScores measures a sentiment model on the test reviews.
type SentimentScores struct {
	models.Settings
	// Sample is nil if the whole model was read.
	Sample *Sample `json:"sample,omitempty"`
	// Triples counts the test (user, item, aspect) with a verdict, Ratings the test
	// ratings, Users those with a top-N list, and Reviews those with a demand.
	Triples int `json:"triples"`
	Ratings int `json:"ratings"`
	Users   int `json:"users"`
	Reviews int `json:"reviews"`
	SentimentMeasures
	// Baseline is the aspect's share of praise for polarity, the item's mean for
	// ratings, the most reviewed items for ranking, and the item's most mentioned
	// aspects for the demand.
	Baseline SentimentMeasures `json:"baseline"`
	// Theta is nil if the test reviews' items have under MinCases other reviewers in all.
	Theta *Spread `json:"theta,omitempty"`
	// For a model fitted here, the seconds of the fit that validates and of the final one.
	ValidationSeconds float64 `json:"validation_seconds,omitempty"`
	TrainSeconds      float64 `json:"train_seconds,omitempty"`

	verdicts []verdict
}

// SentimentMeasures is the scores of a model, or of the baselines.
type SentimentMeasures struct {
	// The AUCs are of z, and the Brier score and calibration error of the probability.
	AUC              Figure `json:"auc"`
	AUCWithinAspects Figure `json:"auc_within_aspects"`
	Brier            Figure `json:"brier"`
	CalibrationError Figure `json:"calibration_error"`
	// RMSE is on the ratings' own scale.
	RMSE         Figure  `json:"rmse"`
	NDCG         Figure  `json:"ndcg_at_50"`
	Recall       Figure  `json:"recall_at_50"`
	DemandRecall Figure  `json:"demand_recall_at_3"`
	Reasons      Reasons `json:"unmeasured,omitempty"`
}

// verdict is what a test review says of one aspect on balance, and what was predicted.
type verdict struct {
	user, item, aspect string
	positive           bool
	models.Prediction
}

// sentimentExperiment is a model with the data that it is scored on.
type sentimentExperiment struct {
	*models.Fitted
	all *corpus.Corpus
	// learnt has the reviews that the model and the baselines may know.
	learnt *corpus.Corpus
	// scored has the test mentions that count. They index all.
	scored []corpus.Mention
}

// FitSentiment fits a model to c and scores it on the Test reviews. The Validation
// reviews serve to stop early and calibrate, and are then learnt from too.
func FitSentiment(ctx context.Context, c *corpus.Corpus, opts models.Options, log *progress.Log) (*SentimentScores, error) {
	start := time.Now()
	step := log.Step("fitting sentiment", "steps")
	opts.Progress = func(done, total int) { step(done, total) } // Refit keeps it, and step changes
	first, err := models.Fit(ctx, c, opts)
	if err != nil {
		return nil, err
	}
	for _, notice := range first.Notices {
		log.Printf("%s", notice)
	}
	merged := &corpus.Corpus{Reviews: slices.Clone(c.Reviews), Mentions: c.Mentions}
	for k, r := range merged.Reviews {
		if r.Split == corpus.Validation {
			merged.Reviews[k].Split = corpus.Train
		}
	}
	t := &sentimentExperiment{all: c, learnt: merged.Only(corpus.Train)}
	validated := time.Now()
	step = log.Step("refitting sentiment", "steps")
	if t.Fitted, err = models.Refit(ctx, t.learnt, first); err != nil {
		return nil, err
	}
	s := &SentimentScores{ValidationSeconds: validated.Sub(start).Seconds(), TrainSeconds: time.Since(validated).Seconds()}
	for _, m := range c.Mentions {
		if c.Reviews[m.Review].Split == corpus.Test {
			t.scored = append(t.scored, m)
		}
	}
	return s, t.score(ctx, s, log)
}

// Sentiment scores the sentiment model that a model folder fitted to its train reviews.
// Ratings and rankings are scored on all test reviews, and the rest on the sample's, if there is one.
func Sentiment(ctx context.Context, data *Data, log *progress.Log) (_ *SentimentScores, err error) {
	b, c := data.folder, data.whole
	t := &sentimentExperiment{all: c, learnt: c.Only(corpus.Train), scored: data.Sample.scored(c, corpus.Test)}
	if t.Fitted, err = b.Fitted(bundle.TrainOnly); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(b.Manifest.Settings["sentiment"], &t.Settings); err != nil {
		return nil, fmt.Errorf("the manifest's sentiment settings: %w", err)
	}
	s := &SentimentScores{Sample: data.Sample}
	return s, t.score(ctx, s, log)
}

func (t *sentimentExperiment) score(ctx context.Context, s *SentimentScores, log *progress.Log) error {
	s.Settings, s.verdicts = t.Settings, verdictsOf(t.all, t.scored)
	if s.Triples = len(s.verdicts); !slices.ContainsFunc(t.all.Reviews, func(r corpus.Review) bool { return r.Split == corpus.Test }) {
		return errors.New("there is no test review, so there is nothing to score")
	}
	t.scorePolarity(s)
	t.scoreRatings(s)
	t.scoreDemand(s)
	return t.scoreRanking(ctx, s, log.Step("ranking", "users"))
}

// verdictsOf sums the polarities of each review and aspect, and returns those
// that do not come to 0, in the order of their first mention.
func verdictsOf(c *corpus.Corpus, mentions []corpus.Mention) (verdicts []verdict) {
	type key struct {
		review int
		aspect string
	}
	sums := map[key]int{}
	for _, m := range mentions {
		sums[key{m.Review, m.Aspect}] += int(m.Polarity)
	}
	for _, m := range mentions {
		if k, r := (key{m.Review, m.Aspect}), c.Reviews[m.Review]; sums[k] != 0 {
			verdicts = append(verdicts, verdict{user: r.User, item: r.Item, aspect: m.Aspect, positive: sums[k] > 0})
			delete(sums, k)
		}
	}
	return verdicts
}

// shrunkMeans keeps running means by name, each shrunk towards the overall mean.
type shrunkMeans struct {
	sum, n float64
	named  map[string][2]float64
}

// meanShrinkage is how many values at the overall mean are added to a baseline's mean.
const meanShrinkage = 5

func (m *shrunkMeans) add(name string, x float64) {
	if m.named == nil {
		m.named = map[string][2]float64{}
	}
	own := m.named[name]
	m.sum, m.n, m.named[name] = m.sum+x, m.n+1, [2]float64{own[0] + x, own[1] + 1}
}

func (m *shrunkMeans) of(name string) float64 {
	own := m.named[name]
	return (own[0] + meanShrinkage*m.sum/max(m.n, 1)) / (own[1] + meanShrinkage)
}

func (t *sentimentExperiment) scorePolarity(s *SentimentScores) {
	var praise shrunkMeans
	for _, v := range verdictsOf(t.learnt, t.learnt.Mentions) {
		if v.positive {
			praise.add(v.aspect, 1)
		} else {
			praise.add(v.aspect, 0)
		}
	}
	baseline := slices.Clone(s.verdicts)
	predicted, aspect := make([]models.Prediction, 1), make([]models.Aspect, 1)
	for k, v := range s.verdicts {
		aspect[0] = t.Model.Aspect(v.aspect)
		t.Model.Predict(predicted, t.Users[v.user], t.Items[v.item], aspect)
		s.verdicts[k].Prediction = predicted[0]
		baseline[k].Prediction = models.Prediction{Z: praise.of(v.aspect), Probability: praise.of(v.aspect)}
	}
	s.measurePolarity(s.verdicts)
	s.Baseline.measurePolarity(baseline)
}

func (m *SentimentMeasures) measurePolarity(verdicts []verdict) {
	var zs, probabilities []metrics.Outcome
	byAspect := map[string][]metrics.Outcome{}
	for _, v := range verdicts {
		z := metrics.Outcome{Score: v.Z, Positive: v.positive}
		zs, byAspect[v.aspect] = append(zs, z), append(byAspect[v.aspect], z)
		probabilities = append(probabilities, metrics.Outcome{Score: v.Probability, Positive: v.positive})
	}
	var groups [][]metrics.Outcome // of the aspects that have both verdicts
	for _, aspect := range slices.Sorted(maps.Keys(byAspect)) {
		if rarerVerdicts(byAspect[aspect]) > 0 {
			groups = append(groups, byAspect[aspect])
		}
	}
	m.AUC = m.Reasons.figure("auc", metrics.AUC(zs), noAUC(zs, "test verdicts"))
	m.AUCWithinAspects = m.Reasons.figure("auc_within_aspects", metrics.GroupedAUC(groups),
		cmp.Or(m.Reasons["auc"], noAUC(slices.Concat(groups...), "test verdicts on an aspect that gets both praise and complaints")))
	reason := tooFew(len(verdicts), "test verdicts")
	m.Brier = m.Reasons.figure("brier", metrics.Brier(probabilities), reason)
	m.CalibrationError = m.Reasons.figure("calibration_error", metrics.CalibrationError(probabilities), reason)
}

// minRarerVerdicts is how many verdicts must go each way for an AUC.
const minRarerVerdicts = 3

// noAUC returns the reason why some verdicts give no AUC, or "" if they do.
func noAUC(verdicts []metrics.Outcome, what string) string {
	n, rarer := len(verdicts), rarerVerdicts(verdicts)
	switch {
	case n > 1 && rarer == 0:
		return fmt.Sprintf("all %d %s go one way, so there is no pair to compare", n, what)
	case n >= MinCases && rarer < minRarerVerdicts:
		return fmt.Sprintf("all but %d of the %d %s go one way, and an AUC needs %d each way", rarer, n, what, minRarerVerdicts)
	}
	return tooFew(n, what)
}

// rarerVerdicts counts the praise or the complaints, whichever are fewer.
func rarerVerdicts(verdicts []metrics.Outcome) int {
	praise := 0
	for _, v := range verdicts {
		if v.Positive {
			praise++
		}
	}
	return min(praise, len(verdicts)-praise)
}

func (t *sentimentExperiment) scoreRatings(s *SentimentScores) {
	var byItem shrunkMeans
	for _, r := range t.learnt.Reviews {
		if r.Rated {
			byItem.add(r.Item, r.Rating)
		}
	}
	var actual, predicted, baseline []float64
	for _, r := range t.all.Reviews {
		if r.Split == corpus.Test && r.Rated {
			if rating, ok := t.Model.Rating(t.Users[r.User], t.Items[r.Item]); ok {
				actual, predicted, baseline = append(actual, r.Rating), append(predicted, rating), append(baseline, byItem.of(r.Item))
			}
		}
	}
	s.Ratings = len(actual)
	reason := tooFew(s.Ratings, "test ratings that the model can predict")
	s.RMSE = s.Reasons.figure("rmse", metrics.RMSE(predicted, actual), reason)
	s.Baseline.RMSE = s.Baseline.Reasons.figure("rmse", metrics.RMSE(baseline, actual), reason)
}

// Dump writes the z of each test triple that has a user, as a CSV of user,item,aspect,z.
func (s *SentimentScores) Dump(w io.Writer) error {
	rows := [][]string{{"user", "item", "aspect", "z"}}
	for _, v := range s.verdicts {
		if v.user != "" {
			rows = append(rows, []string{plain.Cell(v.user), plain.Cell(v.item), plain.Cell(v.aspect), strconv.FormatFloat(v.Z, 'g', -1, 64)})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
