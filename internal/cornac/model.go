// Package cornac reads the files of the cornac toolkit: EFM and MTER models as
// the SEER authors' scripts save them, and ratings and sentiment tuples.
package cornac

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// Model is a saved EFM or MTER. Each list of names has at least one, and gives
// the order of its rows.
type Model struct {
	UserIDs, ItemIDs, AspectNames []string
	// For EFM these are U1 beside H1, U2 beside H2, and V. For MTER they are U, I
	// and all of A but its last row.
	Users, Items, Aspects [][]float32
	// Only MTER has Rating, the last row of A, and Core, which is G1 in row-major order.
	Rating, Core []float32
}

// anySize stands for a side of an array that may have any length.
const anySize = -1

// folder reads the files of one model, and keeps the first error.
type folder struct {
	dir string
	err error
}

// ReadModel reads the model in dir.
func ReadModel(dir string) (*Model, error) {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	isEFM, isMTER := has("U1.npy"), has("G1.npy")
	if isEFM == isMTER {
		return nil, fmt.Errorf("%s should have either U1.npy, as a saved EFM does, or G1.npy, as a saved MTER does", dir)
	}
	f := &folder{dir: dir}
	m := &Model{UserIDs: f.names("uid_map"), ItemIDs: f.names("iid_map"), AspectNames: f.names("aspect_id_map")}
	if isEFM {
		f.readEFM(m)
	} else {
		f.readMTER(m)
	}
	if f.err != nil {
		return nil, f.err
	}
	return m, nil
}

func (f *folder) readEFM(m *Model) {
	v := f.array("V.npy", len(m.AspectNames), anySize)
	u1, u2 := f.array("U1.npy", len(m.UserIDs), v.shape[1]), f.array("U2.npy", len(m.ItemIDs), v.shape[1])
	h1 := f.array("H1.npy", len(m.UserIDs), anySize)
	h2 := f.array("H2.npy", len(m.ItemIDs), h1.shape[1])
	if f.err == nil {
		m.Users, m.Items, m.Aspects = rows(u1, h1), rows(u2, h2), rows(v)
	}
}

func (f *folder) readMTER(m *Model) {
	u, i, a := f.array("U.npy", len(m.UserIDs), anySize), f.array("I.npy", len(m.ItemIDs), anySize), f.array("A.npy", len(m.AspectNames)+1, anySize)
	core := f.array("G1.npy", u.shape[1], i.shape[1], a.shape[1])
	if f.err == nil {
		aspects := rows(a)
		m.Users, m.Items, m.Aspects, m.Rating, m.Core = rows(u), rows(i), aspects[:len(m.AspectNames)], aspects[len(m.AspectNames)], core.values
	}
}

// rows returns the rows of matrices laid side by side.
func rows(matrices ...array) [][]float32 {
	all := make([][]float32, matrices[0].shape[0])
	for r := range all {
		for _, m := range matrices {
			all[r] = append(all[r], m.values[r*m.shape[1]:][:m.shape[1]]...)
		}
	}
	return all
}

// array reads an array that must have the given shape.
func (f *folder) array(name string, shape ...int) array {
	if f.err == nil {
		path := filepath.Join(f.dir, name)
		a, err := readArray(path)
		fits := func(got, want int) bool { return got == want || want == anySize }
		switch {
		case err != nil:
			f.err = err
		case slices.EqualFunc(a.shape, shape, fits):
			return a
		default:
			want := strings.ReplaceAll(fmt.Sprint(shape), strconv.Itoa(anySize), "any")
			f.err = fmt.Errorf("%s has the shape %v, but the folder's id maps and other arrays call for %s", path, a.shape, want)
		}
	}
	return array{shape: shape}
}

// names reads CSV lines of name,index, and returns the names by index.
func (f *folder) names(file string) []string {
	if f.err != nil {
		return nil
	}
	path := filepath.Join(f.dir, file)
	byIndex, seen := map[int]string{}, map[string]bool{}
	f.err = table.Lines(path, table.Options{}, func(_ int, line string) error {
		comma := strings.LastIndexByte(line, ',')
		index, err := strconv.Atoi(strings.TrimSpace(line[comma+1:]))
		if comma < 1 || err != nil {
			return fmt.Errorf("%.80q is not name,index", line)
		}
		name := strings.TrimSpace(line[:comma])
		if strings.HasPrefix(name, `"`) {
			cells, err := csv.NewReader(strings.NewReader(name)).Read()
			if err != nil || len(cells) != 1 {
				return fmt.Errorf("%.80q is not name,index with the name quoted as in CSV", line)
			}
			name = strings.TrimSpace(cells[0])
		}
		if _, taken := byIndex[index]; taken || seen[name] {
			return fmt.Errorf("the name %q or the index %d is there twice", name, index)
		}
		byIndex[index], seen[name] = name, true
		return nil
	})
	names := make([]string, max(len(byIndex), 1))
	for i := range names {
		var ok bool
		if names[i], ok = byIndex[i]; !ok && f.err == nil {
			f.err = fmt.Errorf("%s has no name for the index %d", path, i)
		}
	}
	return names
}
