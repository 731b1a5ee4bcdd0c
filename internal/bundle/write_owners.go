package bundle

import (
	"maps"
	"slices"

	"github.com/seer-toolkit/seer/internal/scratch"
	"github.com/seer-toolkit/seer/models"
)

// stagedParams holds users' and items' Params on disk until their rows are written.
type stagedParams struct {
	spool *scratch.Spool
	// places has where each one's Params are, by View.
	places map[Kind]map[string][2]scratch.Extent
}

// AddParams stages a user's or an item's part of one view's sentiment model.
func (d *Draft) AddParams(view View, kind Kind, id string, params *models.Params) error {
	data, err := params.MarshalBinary()
	if err == nil && d.params.spool == nil {
		d.params.places = map[Kind]map[string][2]scratch.Extent{Users: {}, Items: {}}
		d.params.spool, err = scratch.NewSpool("the sentiment model")
	}
	if err != nil {
		return err
	}
	places := d.params.places[kind][id]
	places[view] = d.params.spool.Add(data)
	d.params.places[kind][id] = places
	return d.params.spool.Err()
}

func (p stagedParams) close() error {
	if p.spool == nil {
		return nil
	}
	return p.spool.Close()
}

// writeOwners fills the empty table of users or items, and returns how many there are.
func (w *rowWriter) writeOwners(kind Kind, params stagedParams, titles map[string]string) (int, error) {
	if err := params.spool.Flush(); err != nil {
		return 0, err
	}
	hashes := w.rowsHashes[kind]
	hashes[""] += 0
	for id := range params.places[kind] { // an imported model may know users and items that have no review here
		hashes[id] += 0
	}
	ids := slices.Sorted(maps.Keys(hashes))
	for i, id := range ids {
		r := &ownerRow{version: w.version, id: id, title: titles[id], rowsHash: hashes[id]}
		if i+1 < len(ids) {
			r.next = ids[i+1]
		}
		for view, place := range params.places[kind][id] {
			var err error
			if r.params[view], err = params.spool.Read(place, nil); err != nil {
				return 0, err
			}
		}
		if err := w.insert(kind.table, w.seal(r)); err != nil {
			return 0, err
		}
	}
	return len(ids) - 1, nil
}

// set gives a row an owner's title and Params.
func (r *ownerRow) set(owner *Owner) (err error) {
	r.title = owner.Title
	for view, params := range owner.Params {
		if r.params[view] = nil; params != nil && err == nil {
			r.params[view], err = params.MarshalBinary()
		}
	}
	return err
}

// seal gives a new or changed row its checksum, and keeps the content hash in step.
func (w *rowWriter) seal(r *ownerRow) *ownerRow {
	w.contentHash -= int32(r.checksum)
	r.checksum = checksumOf(r)
	w.contentHash += int32(r.checksum)
	return r
}
