package explain

import "github.com/seer-toolkit/seer/models"

// query is a valid request, with its item and its user read from the model.
type query struct {
	*Request
	item *item
	user *user
	// ownReview is the index of the user's own review of the item, or -1.
	ownReview int
	// care and predictions are the user's, for each of the item's aspects.
	care        []float64
	predictions []models.Prediction
}

func (e *Engine) newQuery(r *Request, userOf func(*Request) (*user, error)) (q *query, err error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	q = &query{Request: r, ownReview: -1}
	if q.item, err = e.items.get(r.Item); err != nil {
		return nil, err
	}
	if q.user, err = userOf(r); err != nil {
		return nil, err
	}
	if own, ok := q.item.byAuthor[r.User]; ok {
		q.ownReview = own
	}
	ids := q.item.aspectIDs
	q.care, q.predictions = make([]float64, len(ids)), make([]models.Prediction, len(ids))
	e.sentiment.Care(q.care, q.user.params, q.item.record.Params, ids)
	e.sentiment.Predict(q.predictions, q.user.params, q.item.record.Params, ids)
	return q, nil
}

// automatic reports whether the request leaves its demand to the model.
func (q *query) automatic() bool { return len(q.Demand) == 0 }

// byAnother reports whether someone other than the user wrote a mention.
func (q *query) byAnother(m *mention) bool { return m.Review != q.ownReview }

// mayShow reports whether a mention may be in the answer.
func (q *query) mayShow(m *mention) bool {
	return q.byAnother(m) && !m.withheld() && q.support(m) >= q.MinSupport
}

// predicted returns the user's expected sentiment on a mention's aspect, from -1 to 1.
func (q *query) predicted(m *mention) float64 {
	if m.aspectIndex < 0 {
		return 0
	}
	return q.predictions[m.aspectIndex].Sentiment
}

// votesOn counts the other reviews that, on balance, praise a mention's aspect or complain of it.
func (q *query) votesOn(m *mention) (positive, negative int) {
	own := m.tally.byReview[q.ownReview]
	return m.tally.positive - int(count(own > 0)), m.tally.negative - int(count(own < 0))
}

// support counts the other reviews that give a mention's verdict on its aspect, its own among them.
func (q *query) support(m *mention) int {
	positive, negative := q.votesOn(m)
	switch {
	case m.Polarity > 0:
		return max(1, positive)
	case m.Polarity < 0:
		return max(1, negative)
	}
	return 1
}

// hidesMajority reports whether a mention, shown alone, would leave out what most reviews say of its aspect.
func (q *query) hidesMajority(m *mention) bool {
	majority := majorityOf(q.votesOn(m))
	return majority < 0 && m.Polarity >= 0 || majority > 0 && m.Polarity < 0
}
