package bundle

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/models"
)

// Edit is a model that is open for one change, and locked against other writers. It
// reads the model as it was, until and after Commit.
type Edit struct {
	*Bundle
	draft *Draft
}

// OpenEdit locks and opens the model in dir. It fails at once if another process is
// writing it. It deletes whatever a killed writer left in the folder.
func OpenEdit(dir string) (*Edit, error) {
	if _, err := ReadManifest(dir); err != nil {
		return nil, err
	}
	draft, err := reserve(dir, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot change %s: %w", dir, err)
	}
	b, err := Open(dir)
	if err != nil {
		return nil, errors.Join(err, draft.Close())
	}
	e := &Edit{b, draft}
	draft.files = maps.Clone(b.Manifest.Files)
	if err := draft.removeOlderVersions(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Close frees the model and releases the lock.
func (e *Edit) Close() error { return errors.Join(e.Bundle.Close(), e.draft.Close()) }

// Owner is what is stored of a user or an item beside their reviews.
type Owner struct {
	Title  string
	Params [2]*models.Params // by View
}

// Change is what an Edit does to a model. It adds reviews or erases them, but not both.
type Change struct {
	// Added, unless nil, holds new reviews, and Texts the text of each. One that replaces
	// a review must have the same split.
	Added *Record
	Texts []string
	// The reviews by EraseUser, of EraseItem, or both, go from every file.
	EraseUser, EraseItem string
	// Owners has, by id, each user and item that changes, and nil for one that goes.
	Owners map[Kind]map[string]*Owner
	// Parts holds the parts that change.
	Parts
	// Manifest is the model's, with its Counts, Changes and Metrics brought up to date.
	Manifest Manifest
}

// NewChange returns a Change that leaves the model as it is.
func (e *Edit) NewChange() *Change {
	m := *e.Manifest
	m.Metrics, m.Changes.TrainedReviews, m.Changes.BaseVersion = maps.Clone(m.Metrics), m.trainedReviews(), e.base().version
	return &Change{Owners: map[Kind]map[string]*Owner{Users: {}, Items: {}}, Manifest: m}
}

// Commit makes a change, in one atomic step.
func (e *Edit) Commit(ctx context.Context, c *Change) error {
	err := e.draft.addParts(&c.Parts)
	if err == nil && c.EraseUser+c.EraseItem != "" {
		// The checkpoints of a stopped training hold what it had learnt from the erased reviews.
		err = cmp.Or(e.erase(ctx, c), os.RemoveAll(e.draft.Checkpoints()))
	} else if err == nil && len(c.Owners[Users])+len(c.Owners[Items]) > 0 {
		err = e.add(ctx, c)
	}
	if err = cmp.Or(ctx.Err(), err); err == nil {
		err = e.draft.publish(&c.Manifest)
	}
	if err != nil {
		return fmt.Errorf("changing %s: %w", e.dir, err)
	}
	return nil
}

// add writes to the layer of changes, so that its cost does not depend on the size of the base.
func (e *Edit) add(ctx context.Context, c *Change) error {
	old := &layer{part: changesPart, version: FormatVersion}
	if e.Manifest.has(changesPart) {
		old = e.layers[0]
	}
	return e.draft.add(changesPart, func(f *os.File) error {
		return rewrite(ctx, f, old, &c.Manifest, func(w *rowWriter) error {
			if c.Added != nil {
				if err := w.addReviews(c.Added, c.Texts, c.Manifest.trainedReviews()); err != nil {
					return err
				}
			}
			return cmp.Or(w.putOwners(Users, c.Owners[Users], true), w.putOwners(Items, c.Owners[Items], true))
		})
	})
}

// erase deletes from each layer. An owner's new Params go into the newest layer that has
// the owner. An older layer's are cleared, since they count the erased reviews.
func (e *Edit) erase(ctx context.Context, c *Change) error {
	for _, l := range e.layers {
		if holds, err := l.mayHold(c.EraseUser, c.EraseItem); err != nil {
			return err
		} else if !holds && l == e.base() {
			continue
		}
		owners, err := e.ownersFor(l, c)
		if err != nil {
			return err
		}
		err = e.draft.add(l.part, func(f *os.File) error {
			err := rewrite(ctx, f, l, &c.Manifest, func(w *rowWriter) error {
				return cmp.Or(w.deleteReviews(c.EraseUser, c.EraseItem), w.putOwners(Users, owners[Users], false), w.putOwners(Items, owners[Items], false))
			})
			if err != nil {
				return err
			}
			return scrub(f)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mayHold reports whether l has both the user and the item, of which either may be "" for any.
func (l *layer) mayHold(user, item string) (bool, error) {
	u, userErr := l.find(Users, user)
	i, itemErr := l.find(Items, item)
	return (u != nil || user == "") && (i != nil || item == ""), cmp.Or(userErr, itemErr)
}

// ownersFor returns c.Owners, with those blank whose rows in l lie under a newer layer's.
func (e *Edit) ownersFor(l *layer, c *Change) (map[Kind]map[string]*Owner, error) {
	all := map[Kind]map[string]*Owner{}
	for kind, owners := range c.Owners {
		all[kind] = maps.Clone(owners)
		for id, owner := range owners {
			if _, newest, err := e.owner(kind, id); err != nil {
				return nil, err
			} else if owner != nil && newest != l {
				all[kind][id] = new(Owner)
			}
		}
	}
	return all, nil
}

// rewrite fills file with a verified copy of a layer, or with empty tables if the layer
// has no file yet. It then lets change write to it, and records its content hash in m.
func rewrite(ctx context.Context, file *os.File, old *layer, m *Manifest, change func(*rowWriter) error) (err error) {
	if old.file != nil {
		if err := old.entry.verify(io.TeeReader(old.contents(), io.NewOffsetWriter(file, 0))); errors.Is(err, errChecksum) {
			return old.blame(err)
		} else if err != nil {
			return err
		}
	}
	*m.contentHash(old.part), err = writeRows(ctx, file, old.version, func(w *rowWriter) error {
		if old.file == nil {
			if err := w.createTables(); err != nil {
				return err
			}
		}
		return change(w)
	})
	return err
}

// Owner returns what is stored of a user or an item, or nil if the model lacks them.
func (e *Edit) Owner(kind Kind, id string) (*Owner, error) {
	r, l, err := e.owner(kind, id)
	if r == nil {
		return nil, err
	}
	all, allErr := r.decode(All)
	train, trainErr := r.decode(TrainOnly)
	return &Owner{r.title, [...]*models.Params{All: all, TrainOnly: train}}, l.blame(cmp.Or(allErr, trainErr))
}

// Stored returns the Store of all reviews, with the hidden sentences too.
func (e *Edit) Stored() Store { return store{e.Bundle, All, new(Removals)} }

// Written is a review with its whole text, which is empty if it came from a profile.
type Written struct {
	Review corpus.Review
	Text   string
}

// ReviewsOf returns an item's reviews, without reading their sentences.
func (e *Edit) ReviewsOf(item string) (reviews []Written, err error) {
	replaced := pairs{}
	for _, l := range e.layers {
		for i := range reviews {
			replaced.add(&reviews[i].Review)
		}
		var r reviewRow
		var text string
		err := l.db.each(columns(append(r.fields(), &text)), func() {
			if !replaced.has(&r.Review) {
				reviews = append(reviews, Written{r.Review, text})
			}
		}, "SELECT r.*, coalesce(t.text, '') FROM reviews r LEFT JOIN texts t ON t.review = r.id WHERE r.item = ?", item)
		if err != nil {
			return nil, l.blame(err)
		}
	}
	return reviews, nil
}

// NextItem returns the first id past after of an item that may have a mention of one of some
// aspects, or of any aspect if those are nil. It returns "" if there is none.
func (e *Edit) NextItem(after string, aspects []string) (item string, err error) {
	list, err := json.Marshal(aspects)
	if err != nil {
		return "", err
	}
	for _, l := range e.layers {
		var next string
		err := l.db.each(columns{&next}, func() {}, `SELECT item FROM sentences
			WHERE item > ? AND (? OR aspect IN (SELECT value FROM json_each(?))) ORDER BY item LIMIT 1`, after, aspects == nil, string(list))
		if err != nil {
			return "", l.blame(err)
		}
		if item == "" || next != "" && next < item {
			item = next
		}
	}
	return item, nil
}
