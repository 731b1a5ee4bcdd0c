package models

import (
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cornac"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/internal/table"
)

func TestImportedZIsTheAuthors(t *testing.T) {
	for _, kind := range []Kind{EFM, MTER} {
		dir := realdata.Path(t, "cornac/"+string(kind))
		expected := filepath.Join(dir, "expected_z.csv")
		for _, path := range []string{dir, expected} {
			f, worst := reload(t, mustFit(t, new(corpus.Corpus), Options{Import: path})), 0.0
			err := cornac.ReadTriples(t.Context(), expected, table.Column{Name: "z"}, func(x cornac.Triple, row *table.Row, column int) error {
				want, err := row.Number(column)
				worst = max(worst, math.Abs(predictOne(f.Model, f.Users[x.User], f.Items[x.Item], x.Aspect).Z-want))
				return err
			})
			if t.Logf("%s: z is off by at most %.2g", path, worst); err != nil || !(worst <= 1e-5) {
				t.Errorf("%s: %v; want z within 1e-5", path, err)
			}
		}
	}
}

// The answers are those of cornac 3.0.1's EFM.rank, by the folder's indexes. The rating
// alone would put other items first.
func TestImportedEFMRanksAsCornacDoes(t *testing.T) {
	dir := realdata.Path(t, "cornac/efm")
	saved, err := cornac.ReadModel(dir)
	if err != nil {
		t.Fatal(err)
	}
	f := reload(t, mustFit(t, new(corpus.Corpus), Options{Import: dir}))
	var items []*Params
	for _, id := range saved.ItemIDs {
		items = append(items, f.Items[id])
	}
	for user, want := range map[int]struct {
		top   []int
		score float64
	}{
		0:  {[]int{37, 290, 367, 181, 257, 89}, 4.8066425},
		20: {[]int{290, 37, 217, 275, 325, 257}, 5.122811},
		59: {[]int{20, 35, 257, 342, 149, 290}, 5.7286654},
	} {
		scores, ranked := make([]float64, len(items)), make([]int, len(items))
		f.Model.Scores(scores, f.Users[saved.UserIDs[user]], items)
		floats.Scale(-1, scores)
		floats.Argsort(scores, ranked)
		if top := ranked[:len(want.top)]; !slices.Equal(top, want.top) || math.Abs(-scores[0]-want.score) > 1e-5 {
			t.Errorf("user %d gets %v with a best score of %v, want %v", user, top, -scores[0], want)
		}
	}
}

func TestTableFillsItsGaps(t *testing.T) {
	path := writeFile(t, "Item;User;Z;Aspect\r\ni2;u0;1234.56789;a0\r\ni2;u2;1000;a0\r\ni2;u2;1000;a0\r\ni4;'=u;900;Battery Life\r\n")
	f := mustFit(t, synthetic(300, 24), Options{Import: path})
	z := func(user, item, aspect string) Prediction {
		return predictOne(f.Model, f.Users[user], f.Items[item], aspect)
	}
	if got := [...]float64{z("u0", "i2", "a0").Z, z("=u", "i4", "battery_life").Z, z("stranger", "i2", "a0").Z}; !floats.EqualApprox(got[:], []float64{1234.56789, 900, 1117.283945}, 1e-12) {
		t.Errorf("two rows and their item's mean are %v", got)
	}
	if fault, strength := z("u2", "i2", "a2"), z("u2", "i2", "a1"); fault.Sentiment >= 0 || strength.Sentiment <= 0 || fault.Z >= strength.Z || fault.Z < 900 {
		t.Errorf("of aspects that the table lacks, a fault has %+v and a strength %+v", fault, strength)
	}
	if len(f.Notices) < 2 || !strings.Contains(f.Notices[1], "battery_life") || !strings.Contains(f.Notices[0], "lacks 298 users, 22 items and 5 aspects") {
		t.Errorf("the notices are %q", f.Notices)
	}
}

func TestSignedTableKeepsSignAndStrength(t *testing.T) {
	c := synthetic(300, 24)
	for name, test := range map[string]struct{ zs, want [4]float64 }{
		"from -1 to 1": {[4]float64{1, -1, 0.25, -0.5}, [4]float64{1, -1, 0.25, -0.5}},
		"weak":         {[4]float64{0.2, -0.1, 0, 0.1}, [4]float64{0.2, -0.1, 0, 0.1}},
		"from -4 to 4": {[4]float64{4, -4, 1, -2}, [4]float64{1, -1, 0.25, -0.5}},
	} {
		f := reload(t, mustFit(t, c, Options{Import: writeFile(t, tableByUser(c, test.zs))}))
		for _, m := range c.Mentions {
			r := c.Reviews[m.Review]
			if got, want := predictOne(f.Model, f.Users[r.User], f.Items[r.Item], m.Aspect).Sentiment, test.want[groupOf(r.User)]; got != want {
				t.Fatalf("%s: %s has the sentiment %v, want %v", name, r.User, got, want)
			}
		}
	}
}

func TestFlattenedTableGetsANotice(t *testing.T) {
	c := synthetic(1000, 24)
	stars := tableByUser(c, [4]float64{1, 5, 5, 1}) + "stranger,i0,a0,-0.1\n" // which does not make it signed
	f := mustFit(t, c, Options{Import: writeFile(t, stars)})
	if !strings.Contains(strings.Join(f.Notices, "\n"), "hardly steer") {
		t.Errorf("the notices are %q", f.Notices)
	}
}

// groupOf puts a user in one of four groups, which have nothing to do with their verdicts.
func groupOf(user string) uint32 { return crc32.ChecksumIEEE([]byte(user)) % 4 }

// tableByUser returns a table that gives each mention of c the z of its user's group.
func tableByUser(c *corpus.Corpus, zs [4]float64) string {
	text := []byte("user,item,aspect,z\n")
	for _, m := range c.Mentions {
		r := c.Reviews[m.Review]
		text = fmt.Appendf(text, "%s,%s,%s,%v\n", r.User, r.Item, m.Aspect, zs[groupOf(r.User)])
	}
	return string(text)
}

func TestFactorsFallBackOnCountsForWhatTheyLack(t *testing.T) {
	row := [][]float32{{1, 2}}
	s := &importedModel{kind: EFM, users: []string{"u0"}, items: []string{"i2"}, aspects: []string{"a0"}, factors: factors{users: row, items: row, aspects: row}}
	d := newDataset(sourceOf(synthetic(100, 24)), s)
	m, err := s.model(t.Context(), newCategory(EFM, d), d)
	if err != nil {
		t.Fatal(err)
	}
	f, err := (&fitConfig{calibration: calibration{slope: 1}}).finish(t.Context(), m, d)
	if err != nil {
		t.Fatal(err)
	}
	f = reload(t, f)
	for _, lacking := range [][2]string{{"i2", "a2"}, {"i0", "a0"}} {
		if p := predictOne(f.Model, f.Users["u1"], f.Items[lacking[0]], lacking[1]); p.Z != 25 || p.Sentiment >= 0 {
			t.Errorf("the fault %v has %+v, want the mean z and a negative sentiment", lacking, p)
		}
	}
}

func TestBadTables(t *testing.T) {
	const header = "user,item,aspect,z\n"
	for text, want := range map[string]string{
		header:                                "has no rows",
		"user,item,aspect\nu0,i0,a0\n":        "z",
		header + "u0,i0,a0,high\n":            `:2: z "high" is not a number`,
		header + "u0,i0,a0,1e200\n":           "is beyond",
		header + "u0,,a0,1\n":                 ":2: item is empty",
		header + "u0,i0,a0,1\nu0,i0,A0,2\n":   ":3: line 2 has another z",
		header + "someone,something,size,1\n": "none of the reviews' items",
	} {
		if _, err := Fit(t.Context(), synthetic(10, 24), Options{Import: writeFile(t, text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
