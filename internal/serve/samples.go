package serve

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

const (
	// The sample users are those with the most reviews among at most probedUsers.
	maxSampleUsers = 12
	probedUsers    = 300
	// A sample user is shown by sampleAspects aspects. Each has minSampleMentions in the
	// category, so that none is a word that only they use.
	sampleAspects     = 3
	minSampleMentions = 10
)

// samples is some users and an item to try a model on.
type samples struct {
	users []sampleUser
	item  string
}

type sampleUser struct {
	id      string
	Reviews int      `json:"reviews" doc:"How many reviews they wrote."`
	Aspects []string `json:"aspects" doc:"The aspects that they write of most, compared with other users."`
}

// readSamples picks them from the sorted ids of all users and items.
func readSamples(m *seer.Model, users, items []string) (*samples, error) {
	tree, err := m.Aspects("", minSampleMentions) // it has no name that may not be shown
	if err != nil {
		return nil, err
	}
	weights := map[string]float64{}
	for depth, node := range tree.All {
		if depth > 0 && node.Own >= minSampleMentions {
			weights[node.Name] = math.Log1p(float64(tree.Mentions) / float64(node.Own)) // as in tf-idf
		}
	}
	store, reviewsOf, s := bundle.Of(m).Store(bundle.All), map[string]int{}, &samples{users: []sampleUser{}}
	for i := 0; i < len(users); i += 1 + len(users)/probedUsers {
		record, err := store.Record(bundle.Users, users[i])
		if err != nil {
			return nil, err
		}
		if record == nil || record.Params == nil {
			continue
		}
		for _, review := range record.Reviews {
			reviewsOf[review.Item]++
		}
		interest := map[string]float64{}
		for _, mention := range record.Mentions {
			if weight, ok := weights[mention.Aspect]; ok {
				interest[mention.Aspect] += weight
			}
		}
		s.users = append(s.users, sampleUser{users[i], len(record.Reviews), largest(interest, sampleAspects)})
	}
	slices.SortStableFunc(s.users, func(a, b sampleUser) int { return b.Reviews - a.Reviews })
	s.users = s.users[:min(len(s.users), maxSampleUsers)]
	if best := append(largest(reviewsOf, 1), items[:min(len(items), 1)]...); len(best) > 0 {
		s.item = best[0]
	}
	return s, nil
}

// largest returns the n keys with the largest values, or as many as there are. It is never nil.
func largest[V cmp.Ordered](values map[string]V, n int) []string {
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(cmp.Compare(values[b], values[a]), cmp.Compare(a, b)) })
	return append([]string{}, keys[:min(len(keys), n)]...)
}

// sampleUserID returns the id of the sample user with a number, which must not reach the client.
func (m *model) sampleUserID(number int) (string, error) {
	s, err := m.samples()
	if err != nil {
		return "", err
	}
	if number < 1 || number > len(s.users) {
		return "", invalidf("sample_user is %d, and this model has %d", number, len(s.users))
	}
	return s.users[number-1].id, nil
}
