// Package seer explains a recommendation in real reviewers' sentences, chosen
// and worded for one user, after Le & Lauw, "Synthesizing Aspect-Driven
// Recommendation Explanations from Reviews", IJCAI 2020.
//
// [Open] a model folder that `seer train` wrote, and call [Model.Explain]. The
// command line, the server and the evaluation all take this one path. The work is
// done by the stages in internal/explain.
package seer

import (
	"context"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/explain"
)

// Model is an open model folder. It is safe for concurrent use, and keeps
// answering from the same model if the folder is trained again.
type Model struct {
	holder
	engine *explain.Engine
}

// holder lets the server and the evaluation read a Model's files, through bundle.Of.
type holder = bundle.Holder

// An OpenOption changes how Open works.
type OpenOption func(*explain.OpenOptions)

// WithRuntime names the onnxruntime library, or its folder. Without it, the
// library is found as `seer setup` finds it.
func WithRuntime(path string) OpenOption { return func(o *explain.OpenOptions) { o.Runtime = path } }

// TrainOnly hides the validation and test reviews, and all that was learnt from
// them, so that explanations can be scored against them.
func TrainOnly() OpenOption { return func(o *explain.OpenOptions) { o.View = bundle.TrainOnly } }

// Open opens the model in dir. Its time does not depend on the number of
// reviews: an item's are read, and verified, when a request first needs them.
func Open(dir string, options ...OpenOption) (*Model, error) {
	var opts explain.OpenOptions
	for _, option := range options {
		option(&opts)
	}
	folder, err := bundle.Open(dir)
	if err != nil {
		return nil, err
	}
	engine, err := explain.NewEngine(folder, opts)
	if err != nil {
		return nil, err
	}
	return &Model{bundle.Hold(folder), engine}, nil
}

// Close frees the model. No other call may be under way, or come later.
func (m *Model) Close() error { return m.engine.Close() }

// Explain chooses and words the sentences that explain an item to a user.
//
// At the request's time limit or the context's deadline it returns the best
// explanation so far, which is then not Optimal. Its error is ErrInvalid or
// ErrUnknownItem if the request is at fault.
func (m *Model) Explain(ctx context.Context, request Request) (*Explanation, error) {
	result := m.engine.ExplainAll(ctx, []Request{request})[0]
	return result.Explanation, result.Err
}

// ExplainAll answers each request as Explain would, in their order, but runs the
// network on many at once. It uses one core.
func (m *Model) ExplainAll(ctx context.Context, requests []Request) []Result {
	return m.engine.ExplainAll(ctx, requests)
}

// Recommend returns the top items that the request's user has not reviewed, the
// best first, each explained as the request asks. It ignores the request's Item.
func (m *Model) Recommend(ctx context.Context, request Request, top int) ([]Recommendation, error) {
	return m.engine.Recommend(ctx, request, top)
}

// RecommendAmong is Recommend over the candidates that another recommender gave. It lists
// those that the model lacks or the user has reviewed, and fails with ErrUnknownItem if the model has none.
func (m *Model) RecommendAmong(ctx context.Context, request Request, candidates []string, top int) (*Ranking, error) {
	return m.engine.RecommendAmong(ctx, request, candidates, top)
}

// Complete ranks the opinions that could fill a sentence's blank, as substitution does.
func (m *Model) Complete(ctx context.Context, c Completion) (*Completed, error) {
	return m.engine.Complete(ctx, c)
}

// Aspects returns the aspect tree of an item, or of the whole category if item
// is empty, with counts, sentiment and an example sentence at each node. It has
// only the nodes with at least minMentions mentions.
func (m *Model) Aspects(item string, minMentions int) (*hierarchy.Summary, error) {
	return m.engine.Aspects(item, minMentions)
}
