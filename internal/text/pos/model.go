package pos

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/internal/kernel"
)

// The model's features. It names each by a letter, "a" for the first, followed by the feature's value.
const (
	bias = iota
	suffix3
	prefix1
	tag1 // the previous tag
	tag2 // the one before that
	bothTags
	form
	tag1AndForm
	before1 // the previous word's form
	before1Suffix
	before2
	after1
	after1Suffix
	after2
	suffix2
	suffix4
	prefix2
	prefix3
	shape
	tag1AndSuffix

	featureCount
)

// row is a feature's row of weights. Row 0 is all zeros, and stands for any feature that the model lacks.
type row = uint16

// maxTags is the number of tags, rounded up to whole vectors.
const maxTags = 7 * kernel.Lanes

// byTag has a row for each tag.
type byTag [maxTags]row

// scores starts with a score for each class. The rest means nothing.
type scores = [kernel.Tile]float32

// valueRows has the row of each feature where it takes some value, such as "ing". A feature
// that pairs the previous tag with the value has instead its place in model.paired.
type valueRows [featureCount]row

// model is the perceptron, with a dense row of weights for each feature.
type model struct {
	// tags starts with the classes, which the model predicts. The others are only context.
	tags    []string
	classes int
	// weights has spare capacity for addRow, and since the kernel reads a whole tile from the start of a row.
	weights []float32
	// values has the place of each value in rows. The first of rows and of paired are all zeros.
	values map[string]uint16
	rows   []valueRows
	paired []byTag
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
	f, m := fields{bytes.NewBuffer(file)}, &model{rows: make([]valueRows, 1), paired: make([]byTag, 1), unambiguous: map[string]uint8{}}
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
	m.weights = make([]float32, (features+1)*m.classes, (features+1+maxTags*maxTags)*m.classes)
	m.values = make(map[string]uint16, features/2)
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
	feature, tag, value := name[0]-'a', "", name[1:]
	if feature == bothTags || feature == tag1AndForm || feature == tag1AndSuffix {
		tag, value, _ = strings.Cut(value, " ")
	}
	if m.values[value] == 0 {
		m.values[value], m.rows = uint16(len(m.rows)), append(m.rows, valueRows{})
	}
	rows := m.rowsOf(value)
	if tag == "" {
		rows[feature] = r
		return
	}
	if rows[feature] == 0 {
		rows[feature], m.paired = row(len(m.paired)), append(m.paired, byTag{})
	}
	m.paired[rows[feature]][slices.Index(m.tags, tag)] = r
}

func (m *model) rowsOf(value string) *valueRows { return &m.rows[m.values[value]] }

// addRow appends a row to the weights.
func (m *model) addRow(weights *scores) row {
	m.weights = append(m.weights, weights[:m.classes]...)
	return row(len(m.weights)/m.classes - 1)
}

// sum sets total to the sum of up to nine rows.
func (m *model) sum(total *scores, rows ...row) {
	var cells [9]kernel.Cell
	for i, r := range rows {
		cells[i] = kernel.Cell{Column: int32(r), Value: 1}
	}
	kernel.SparseRow(total, m.weights[:cap(m.weights)], m.classes, cells[:len(rows)])
}
