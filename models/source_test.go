package models

import (
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestAStreamOfMentionsAndOfUsersGivesTheSameFit(t *testing.T) {
	c := synthetic(60, 24)
	eachKind(t, c, func(t *testing.T, opts Options) {
		want := mustFit(t, c, opts)
		users := map[string]*Params{}
		opts.Mentions, opts.OnUser = slices.Values(c.Mentions), func(id string, p *Params) error {
			users[id] = p
			return nil
		}
		got := mustFit(t, &corpus.Corpus{Reviews: c.Reviews}, opts)
		if links := got.Users["u1"].links; links != nil {
			t.Errorf("a user who was handed over keeps the links %v", links)
		}
		if got.Users = users; !sameFit(got, want) {
			t.Error("the fits differ")
		}
	})
}
