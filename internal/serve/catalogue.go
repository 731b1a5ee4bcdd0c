package serve

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/catalogue"
)

// listings is what the server reads of a model's users and items, each when it is first asked for.
type listings struct {
	items func() (*catalogue.Catalogue, error)
	users func() ([]string, error)
}

func newListings(m *seer.Model) listings {
	store := bundle.Of(m).Store(bundle.All)
	return listings{
		items: sync.OnceValues(func() (*catalogue.Catalogue, error) { return catalogue.Read(store) }),
		users: sync.OnceValues(func() ([]string, error) {
			ids, _, err := store.List(bundle.Users)
			return ids, err
		}),
	}
}

// The number of ids in one answer.
const (
	defaultListed = 100
	maxListed     = 10_000
)

type aspectsQuery struct {
	Item  string `json:"item" doc:"The item to count in. Without it, the whole category is counted."`
	Least string `json:"min_mentions" doc:"The fewest mentions that a node must have: 1 by default."`
}

func aspects(_ context.Context, m *model, q *aspectsQuery) (*hierarchy.Summary, error) {
	least, err := strconv.Atoi(cmp.Or(q.Least, "1"))
	if err != nil {
		return nil, invalidf("min_mentions is %q, and must be a whole number", q.Least)
	}
	return m.Aspects(q.Item, least)
}

type listQuery struct {
	Prefix string `json:"prefix" doc:"Only the ids that start with this."`
	After  string `json:"after" doc:"Only the ids that sort after this: the last one of the answer before."`
	Limit  string `json:"limit" doc:"The most ids to list: 100 by default, and up to 10000."`
}

type listAnswer struct {
	IDs    []string          `json:"ids"`
	Titles map[string]string `json:"titles,omitempty" doc:"The title of each listed item that has one."`
	More   bool              `json:"more" doc:"Whether the limit left some out."`
	Total  int               `json:"total" doc:"How many there are without the limit."`
}

type itemsQuery struct {
	listQuery
	Search string `json:"search" doc:"Only the items whose title or id has each of these words, in any letter case."`
}

func listItems(_ context.Context, m *model, q *itemsQuery) (*listAnswer, error) {
	items, err := m.items()
	if err != nil {
		return nil, err
	}
	answer, err := q.page(items.Search(q.Search))
	if err == nil {
		answer.Titles = items.Titles(answer.IDs)
	}
	return answer, err
}

func (s *Server) listUsers(_ context.Context, m *model, q *listQuery) (*listAnswer, error) {
	if !s.opts.ReviewerIDs {
		return nil, &httpError{http.StatusForbidden, "users are reviewers, whose ids are listed only under `seer serve --reviewer-ids`"}
	}
	users, err := m.users()
	if err != nil {
		return nil, err
	}
	return q.page(users)
}

// page returns the part of the sorted ids that q asks for.
func (q *listQuery) page(ids []string) (*listAnswer, error) {
	limit, err := strconv.Atoi(cmp.Or(q.Limit, strconv.Itoa(defaultListed)))
	if err != nil || limit < 1 || limit > maxListed {
		return nil, invalidf("limit is %q, and must be from 1 to %d", q.Limit, maxListed)
	}
	start, _ := slices.BinarySearch(ids, max(q.Prefix, q.After+"\x00"))
	ids = ids[start:]
	ids = ids[:sort.Search(len(ids), func(i int) bool { return !strings.HasPrefix(ids[i], q.Prefix) })]
	return &listAnswer{IDs: ids[:min(len(ids), limit)], More: len(ids) > limit, Total: len(ids)}, nil
}

type modelAnswer struct {
	ID          string        `json:"id" doc:"The start of the manifest's checksum, as in the header Seer-Model."`
	Counts      bundle.Counts `json:"counts"`
	HasTexts    bool          `json:"has_review_texts" doc:"False for a model trained on a profile, whose sources hold only sentences."`
	ReviewerIDs bool          `json:"reviewer_ids" doc:"Whether the server names reviewers and lists users."`
}

func (s *Server) describeModel(_ context.Context, m *model, _ *struct{}) (*modelAnswer, error) {
	manifest := bundle.Of(m.Model).Manifest
	return &modelAnswer{m.id, manifest.Counts, manifest.HasTexts, s.opts.ReviewerIDs}, nil
}
