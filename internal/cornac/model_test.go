package cornac

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// npyFile returns a NumPy file of version 1.0.
func npyFile[T float32 | float64 | int32](fortran, shape string, values ...T) string {
	descr := map[string]string{"float32": "<f4", "float64": "<f8", "int32": "<i4"}[fmt.Sprintf("%T", values[0])]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header + string(data)
}

// folderWith writes files, each later set over the earlier ones. An empty text leaves a file out.
func folderWith(t *testing.T, sets ...map[string]string) string {
	t.Helper()
	dir, files := t.TempDir(), map[string]string{}
	for _, set := range sets {
		maps.Copy(files, set)
	}
	for name, text := range files {
		if text == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var (
	savedIDs = map[string]string{"uid_map": "a,b/ü&1,1\r\n0439893577,0\r\n", "iid_map": `"12"" cone, red",0`, "aspect_id_map": "size,0\n"}
	savedEFM = map[string]string{
		"U1.npy": npyFile[float64]("True", "2, 2", 1, 3, 2, 4), "H1.npy": npyFile[float32]("False", "2, 1", 5, 6),
		"U2.npy": npyFile[float32]("False", "1, 2", 7, 8), "H2.npy": npyFile[float32]("False", "1, 1", 9),
		"V.npy": npyFile[float32]("False", "1, 2", 10, 11),
	}
	savedMTER = map[string]string{
		"U.npy": npyFile[float32]("False", "2, 2", 1, 2, 3, 4), "I.npy": npyFile[float32]("False", "1, 1", 5),
		"A.npy": npyFile[float32]("False", "2, 2", 6, 7, 8, 9), "G1.npy": npyFile[float32]("True", "2, 1, 2", 1, 3, 2, 4),
	}
)

func TestReadModel(t *testing.T) {
	users, items, aspects := []string{"0439893577", "a,b/ü&1"}, []string{`12" cone, red`}, []string{"size"}
	for dir, want := range map[string]*Model{
		folderWith(t, savedIDs, savedEFM):  {users, items, aspects, [][]float32{{1, 2, 5}, {3, 4, 6}}, [][]float32{{7, 8, 9}}, [][]float32{{10, 11}}, nil, nil},
		folderWith(t, savedIDs, savedMTER): {users, items, aspects, [][]float32{{1, 2}, {3, 4}}, [][]float32{{5}}, [][]float32{{6, 7}}, []float32{8, 9}, []float32{1, 2, 3, 4}},
	} {
		if got, err := ReadModel(dir); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
}

func TestReadModelRefuses(t *testing.T) {
	v := savedEFM["V.npy"]
	for _, c := range [][3]string{
		{"U1.npy", "", "should have either U1.npy"},
		{"H2.npy", "", "H2.npy: no such file"},
		{"V.npy", v[:len(v)-1], "V.npy: its 7 bytes of values do not make the shape [1 2]"},
		{"V.npy", v[:20], "V.npy: not a NumPy array"},
		{"V.npy", npyFile[int32]("False", "1, 2", 1, 2), "not float32 or float64"},
		{"V.npy", npyFile("False", "1, 2", 1, math.NaN()), "diverged"},
		{"V.npy", npyFile[float32]("False", "2,", 1, 2), "has the shape [2], but the folder's id maps and other arrays call for [1 any]"},
		{"iid_map", "i,0\nj,1\n", "U2.npy has the shape [1 2]"},
		{"iid_map", "i,1\n", "no name for the index 0"},
		{"iid_map", "i,0\ni,1\n", "iid_map:2: the name"},
		{"iid_map", "i\n", "is not name,index"},
	} {
		if _, err := ReadModel(folderWith(t, savedIDs, savedEFM, map[string]string{c[0]: c[1]})); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}
