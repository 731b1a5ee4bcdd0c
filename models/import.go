package models

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cornac"
	"github.com/seer-toolkit/seer/internal/table"
)

// maxZ bounds an imported z, so that its square and its cosines stay finite.
const maxZ = 1e30

// importedModel is an imported model, by its own indexes.
type importedModel struct {
	path                  string
	kind                  Kind
	users, items, aspects []string
	// A cornac folder has factors, and a Table has rows.
	factors factors
	rows    []importedRow
}

type importedRow struct {
	user, item, aspect, line int32
	z                        float64
}

func readImport(ctx context.Context, path string) (*importedModel, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readFolder(path)
	}
	return readTable(ctx, path)
}

func readFolder(dir string) (*importedModel, error) {
	saved, err := cornac.ReadModel(dir)
	if err != nil {
		return nil, err
	}
	s := &importedModel{
		path: dir, kind: EFM, users: saved.UserIDs, items: saved.ItemIDs,
		factors: factors{saved.Users, saved.Items, saved.Aspects, saved.Rating, saved.Core, praise{}},
	}
	if saved.Core != nil {
		s.kind = MTER
		if rank := max(len(saved.Users[0]), len(saved.Items[0]), len(saved.Rating)); rank > maxRank {
			return nil, fmt.Errorf("%s: the model has a rank of %d, and %d is the most", dir, rank, maxRank)
		}
	}
	spellings := map[string]string{}
	for _, aspect := range saved.AspectNames {
		name := corpus.Name(aspect)
		if other, ok := spellings[name]; ok {
			return nil, fmt.Errorf("%s: the aspects %q and %q are both %q here; rename one", dir, other, aspect, name)
		}
		spellings[name], s.aspects = aspect, append(s.aspects, name)
	}
	return s, nil
}

func readTable(ctx context.Context, path string) (*importedModel, error) {
	s := &importedModel{path: table.Name(path), kind: Table}
	users, items, aspects := numbering{}, numbering{}, numbering{}
	err := cornac.ReadTriples(ctx, path, table.Column{Name: "z"}, func(t cornac.Triple, row *table.Row, column int) error {
		z, err := row.Number(column)
		if err == nil && math.Abs(z) > maxZ {
			err = row.Wrong(column, fmt.Sprintf("is beyond ±%g", maxZ))
		}
		s.rows = append(s.rows, importedRow{users.add(t.User), items.add(t.Item), aspects.add(t.Aspect), int32(row.Line), z})
		return err
	})
	if err != nil {
		return nil, err
	}
	s.users, s.items, s.aspects = users.names(), items.names(), aspects.names()
	order := func(a, b importedRow) int { return int(cmp.Or(a.user-b.user, a.item-b.item, a.aspect-b.aspect)) }
	slices.SortFunc(s.rows, func(a, b importedRow) int { return cmp.Or(order(a, b), int(a.line-b.line)) })
	for k, r := range s.rows[1:] {
		if before := s.rows[k]; order(before, r) == 0 && before.z != r.z {
			return nil, &table.Error{File: s.path, Line: int(r.line), Err: fmt.Errorf("line %d has another z for this user, item and aspect", before.line)}
		}
	}
	s.rows = slices.CompactFunc(s.rows, func(a, b importedRow) bool { return order(a, b) == 0 })
	return s, nil
}

// addNames gives the imported users, items and aspects indexes in d.
func (s *importedModel) addNames(d *dataset) {
	for _, name := range s.users {
		d.userIDs.add(name)
	}
	for _, name := range s.items {
		d.itemIDs.add(name)
	}
	for _, name := range s.aspects {
		d.aspects.add(name)
	}
}

// compare says where s and d's reviews differ. It is an error if the two
// have no item in common. A nil s lacks nothing.
func (s *importedModel) compare(d *dataset) (notices []string, err error) {
	if s == nil {
		return nil, nil
	}
	reviewed := func(name string) bool { return len(d.byItem[d.itemIDs[name]]) > 0 }
	if len(d.reviews) > 0 && !slices.ContainsFunc(s.items, reviewed) {
		return nil, fmt.Errorf("%s has none of the reviews' items: its ids are like %q, and theirs like %q", s.path, s.items[0], d.source.reviews[0].Item)
	}
	users, items, aspects := len(d.userIDs)-len(s.users), len(d.itemIDs)-len(s.items), len(d.aspects)-len(s.aspects)
	if users+items+aspects > 0 {
		notices = append(notices, fmt.Sprintf("%s lacks %d users, %d items and %d aspects of the train reviews; their sentiment is estimated without it", s.path, users, items, aspects))
	}
	unmentioned := maps.Clone(d.aspects)
	for m := range d.source.mentions {
		delete(unmentioned, m.Aspect)
	}
	if len(unmentioned) > 0 {
		notices = append(notices, fmt.Sprintf("%s has %d aspects that no train review mentions, such as %q", s.path, len(unmentioned), slices.Min(slices.Collect(maps.Keys(unmentioned)))))
	}
	return notices, nil
}

// model returns the source as a model by d's indexes.
func (s *importedModel) model(ctx context.Context, c *category, d *dataset) (model, error) {
	if s.kind != Table {
		align := func(rows [][]float32, names []string, ids numbering) [][]float32 {
			aligned := make([][]float32, len(ids))
			for k, name := range names {
				aligned[ids[name]] = rows[k]
			}
			return aligned
		}
		f := s.factors
		f.users, f.items, f.aspects = align(f.users, s.users, d.userIDs), align(f.items, s.items, d.itemIDs), align(f.aspects, s.aspects, d.aspects)
		return newFactored(c, d, &f), nil
	}
	fallback, err := fitCalibrated(ctx, c, d, 0, 0)
	if err != nil {
		return nil, err
	}
	cells := make([][]cell, len(d.users))
	for _, r := range s.rows {
		u := d.userIDs[s.users[r.user]]
		cells[u] = append(cells[u], cell{d.items[d.itemIDs[s.items[r.item]]].index, Aspect(d.aspects[s.aspects[r.aspect]]), r.z})
	}
	return newTable(fallback, d, cells), nil
}
