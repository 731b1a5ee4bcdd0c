package pos

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The model's features. Each is named by one of these letters, followed by its value.
const (
	bias          = "a"
	suffix3       = "b"
	prefix1       = "c"
	tag1          = "d" // the previous tag
	tag2          = "e" // the one before that
	bothTags      = "f"
	form          = "g"
	tag1AndForm   = "h"
	before1       = "i" // the previous word's form
	before1Suffix = "j"
	before2       = "k"
	after1        = "l"
	after1Suffix  = "m"
	after2        = "n"
	suffix2       = "o"
	suffix4       = "p"
	prefix2       = "q"
	prefix3       = "r"
	shape         = "s"
	tag1AndSuffix = "t"

	featureCount = 20
)

// row is a feature's row of weights. Row 0 is all zeros, and stands for any feature that the model lacks.
type row = uint16

// byTag has a row for each tag.
type byTag [kernel.Tile]row

// model is the perceptron, with a dense row of weights for each feature.
type model struct {
	// tags starts with the classes, which the model predicts. The others are only context.
	tags    []string
	classes int
	weights []float32
	rows    map[string]row
	// afterTag has the features that pair the previous tag with a value, by their letter and that value.
	afterTag map[[2]string]*byTag
	// unambiguous has the tag of each word that has only one.
	unambiguous map[string]uint8
}

// fields reads the little-endian fields of a model's file.
type fields struct{ *bytes.Buffer }

func (f fields) count() int   { return int(binary.LittleEndian.Uint32(f.Next(4))) }
func (f fields) text() string { return string(f.Next(int(binary.LittleEndian.Uint16(f.Next(2))))) }

// readModel reads prose's flat format, which holds the weights in compressed sparse rows.
func readModel(file []byte) *model {
	const header = "PROSETAG\x02\x00\x00\x00"
	f, m := fields{bytes.NewBuffer(file)}, &model{afterTag: map[[2]string]*byTag{}, unambiguous: map[string]uint8{}}
	if string(f.Next(len(header))) != header {
		panic("pos: the model's format has changed") // it is compiled in
	}
	for range f.count() {
		m.tags = append(m.tags, f.text())
	}
	m.classes, m.tags = len(m.tags), append(m.tags, firstTag, tagBeforeFirst, "-", "-NONE-")
	features, pairs := f.count(), f.count()
	names := string(f.Next(f.count()))
	nameEnds, pairEnds := fields{bytes.NewBuffer(f.Next(4 * (features + 1)))}, fields{bytes.NewBuffer(f.Next(4 * (features + 1)))}
	classes := f.Next(pairs)
	// The kernel reads a whole tile from the start of a row.
	m.weights, m.rows = make([]float32, (features+1)*m.classes+kernel.Tile), make(map[string]row, features)
	for r, name, pair := 1, nameEnds.count(), pairEnds.count(); r <= features; r++ {
		end := nameEnds.count()
		m.addFeature(names[name:end], row(r))
		for name, end = end, pairEnds.count(); pair < end; pair++ {
			m.weights[r*m.classes+int(classes[pair])] = math.Float32frombits(uint32(f.count()))
		}
	}
	for range f.count() {
		word := f.text()
		m.unambiguous[word] = f.Next(1)[0]
	}
	return m
}

func (m *model) addFeature(name string, r row) {
	letter := name[:1]
	if letter != bothTags && letter != tag1AndForm && letter != tag1AndSuffix {
		m.rows[name] = r
		return
	}
	tag, value, _ := strings.Cut(name[1:], " ")
	key := [2]string{letter, value}
	if m.afterTag[key] == nil {
		m.afterTag[key] = new(byTag)
	}
	m.afterTag[key][m.number(tag)] = r
}
