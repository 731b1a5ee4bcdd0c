package train

import (
	"context"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/models"
)

// fitSentiment fits the sentiment model on the train reviews.
func (f *fit) fitSentiment(ctx context.Context) (err error) {
	opts := f.Sentiment
	opts.Seed, opts.Progress, opts.Mentions = f.Seed, f.log.Step("fitting sentiment", "steps"), f.mentions.Mentions(nil)
	opts.OnUser = func(id string, p *models.Params) error { return f.draft.AddParams(f.view, bundle.Users, id, p) }
	f.view = bundle.TrainOnly
	if f.sentiment, err = models.Fit(ctx, &f.in.Corpus, opts); err != nil {
		return err
	}
	first := f.sentiment
	f.model.Settings["sentiment"], f.model.Metrics["sentiment"] = first.Settings, first.Validation
	if err := f.keepSentiment(first); err != nil {
		return err
	}
	if v := first.Validation; v != nil {
		f.log.Printf("sentiment: %s, validation AUC %.3f on %d verdicts", first.Settings.Kind, v.AUC, v.Triples)
	}
	return nil
}

// refitSentiment fits it again, on all reviews. That waits for the network, which is the last
// to need the first fit's users and items, so that the two fits are never in memory together.
func (f *fit) refitSentiment(ctx context.Context) error {
	f.view, f.sentiment.Users, f.sentiment.Items, f.scorable = bundle.All, nil, nil, nil
	all, err := models.Refit(ctx, &f.in.Corpus, f.sentiment)
	if err != nil {
		return err
	}
	return f.keepSentiment(all)
}

// keepSentiment gives the model the fit of the current view, whose users it has already.
func (f *fit) keepSentiment(fitted *models.Fitted) error {
	for _, notice := range fitted.Notices {
		f.log.Printf("sentiment: %s", notice)
	}
	f.model.Models[f.view] = fitted.Model
	for id, params := range fitted.Items {
		if err := f.draft.AddParams(f.view, bundle.Items, id, params); err != nil {
			return err
		}
	}
	return nil
}
