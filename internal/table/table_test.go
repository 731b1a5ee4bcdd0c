package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

var noteColumns = []Column{
	{Name: "who", Aliases: []string{"who_id"}, Fallbacks: []string{"name"}},
	{Name: "note"},
	{Name: "mark", Optional: true},
}

// read returns the rows of a table on standard input as "line:who|note|mark".
func read(content string, opts Options) (rows []string, err error) {
	opts.Stdin = strings.NewReader(content)
	err = Read("-", opts, noteColumns, func(r *Row) error {
		rows = append(rows, fmt.Sprintf("%d:%s|%s|%s", r.Line, r.Text(0), r.Raw(1), r.Text(2)))
		return nil
	})
	return rows, err
}

func wantError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q in it", err, want)
		}
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text) // it writes to memory
	_ = w.Close()
	return b.String()
}

func TestFormsOfOneTable(t *testing.T) {
	const clean = "who,note,mark\nann,\"fine, café\",1\nbo,poor,2\n"
	const ann, bo = `{"who":"ann","note":"fine, caf\u00e9","mark":1}`, `{"mark":"2","note":"poor","who":"bo"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	packer, _ := zstd.NewWriter(nil)
	for name, c := range map[string]struct {
		content       string
		first, second int
	}{
		"clean":              {clean, 2, 3},
		"gzip":               {gzipped(clean), 2, 3},
		"gzip in two parts":  {gzipped(clean[:20]) + gzipped(clean[20:]), 2, 3},
		"zstd":               {string(packer.EncodeAll([]byte(clean), nil)), 2, 3},
		"pzstd":              {pzstdMagic + "\x00\x00\x00\x00" + string(packer.EncodeAll([]byte(clean), nil)), 2, 3},
		"BOM":                {"\ufeff" + clean, 2, 3},
		"UTF-16":             {utf16, 2, 3},
		"CRLF":               {strings.ReplaceAll(clean, "\n", "\r\n"), 2, 3},
		"CR":                 {strings.ReplaceAll(clean, "\n", "\r"), 2, 3},
		"CRCRLF":             {strings.ReplaceAll(clean, "\n", "\r\r\n"), 2, 3},
		"no last newline":    {strings.TrimSpace(clean), 2, 3},
		"semicolons":         {"sep=;\nWho ID;Note ;MARK\nann;fine, café;1\nbo;poor;2\n", 3, 4},
		"tabs":               {"mark\tnote\twho\n1\tfine, café\tann\n2\tpoor\tbo\n", 2, 3},
		"bars":               {"who|note|mark\nann|fine, café|1\nbo|poor|2\n", 2, 3},
		"spaces":             {"who, note, mark\nann, \"fine, café\" , 1\nbo, poor, 2\n", 2, 3},
		"title, empty rows":  {"Notes, May\n\n" + strings.Replace(clean, "bo", ",,\n \nbo", 1), 4, 7},
		"spare separator":    {"who,note,mark\nann,\"fine, café\",1,\nbo,poor,2,\n", 2, 3},
		"joined files":       {strings.Replace(clean, "bo", "\ufeffwho,note,mark\nbo", 1), 2, 4},
		"joined, reordered":  {"who,note,mark\nann,\"fine, café\",1\nmark,age,Note,who_id\n2,40,poor,bo\n", 2, 4},
		"fallback passed by": {"name,who,note,mark\nx,ann,\"fine, café\",1\ny,bo,poor,2\n", 2, 3},
		"JSON Lines":         {ann + "\r\n\r\n" + bo, 1, 3},
		"JSON array":         {"[" + ann + "," + bo + "]", 1, 1},
		"JSON arrays":        {"\n[\n" + ann + "\n]\n[]\n[" + bo + "]\n", 3, 6},
		"indented objects":   {"{\n" + ann[1:] + "\n{\n" + bo[1:], 1, 3},
		"nested keys":        {strings.NewReplacer(`"ann"`, `{"id":"ann"}`, `"bo"`, `{"id":"bo"}`).Replace(ann + "\n" + bo), 1, 2},
	} {
		want := []string{fmt.Sprint(c.first, ":ann|fine, café|1"), fmt.Sprint(c.second, ":bo|poor|2")}
		if got, err := read(c.content, Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
}

func TestQuotes(t *testing.T) {
	for content, want := range map[string][]string{
		"who,note\na,a 12\" cone\nb,\"say \"\"hi\"\"\r\n\r\nagain\"\nc,\"\"\n": {`2:a|a 12" cone|`, "3:b|say \"hi\"\r\n\r\nagain|", "6:c||"},
		"who|mark|note\na|x|\"Never closed\nb|y|fits 9\"\n":                    {`2:a|"Never closed|x`, `3:b|fits 9"|y`},
		"who,mark,note\na,1,\"one\nlight, small, cheap\"\n":                    {"2:a|one\nlight, small, cheap|1"},
		// TSV with quoting, and TSV with none.
		"who\tnote\na\t\"one\ttwo\nthree\"\n":                   {"2:a|one\ttwo\nthree|"},
		"who\tnote\na\t\"one\ntwo\"\n":                          {"2:a|one\ntwo|"},
		"who\tnote\na\t\"Great\" it is not\n":                   {`2:a|"Great" it is not|`},
		"who\tnote\na\t\"Never closed\nb\tplain\nc\tfits 9\"\n": {`2:a|"Never closed|`, "3:b|plain|", `4:c|fits 9"|`},
		"who\tnote\tmark\na\t\"one\ttwo\"\n":                    {`2:a|"one|two"`},
	} {
		if got, err := read(content, Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v, want %q", content, got, err, want)
		}
	}
}

func TestAStrayQuoteSwallowsNoRow(t *testing.T) {
	_, err := read("who,mark,note\na,1,\"Never closed\nb,2,plain\nc,3,fits 9\"\n", Options{})
	wantError(t, err, "stdin:2: ", "never closed")
}

func TestStrayBytesAreNoOtherEncoding(t *testing.T) {
	const good, bad = "a,it’s fine\n", "b,caf\xe9\n"
	for content, other := range map[string]bool{
		good + bad: false, bad + strings.Repeat("c,plain\n", 100) + good: false, bad: true, bad + bad + bad + bad + good: true,
	} {
		_, err := read("who,note\n"+content, Options{})
		if wantError(t, err, "not UTF-8"); errors.Is(err, ErrEncoding) != other {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestBadRowsCostOnlyThemselves(t *testing.T) {
	table := func(bad string) string { return "who,note\na,one\n" + bad + "\nb,two\nc,three\n" }
	lines := func(bad string) string {
		return "\n" + `{"who":"a","note":"one"}` + "\n" + bad + "\n" + `{"who":"b","note":"two"}` + "\n" + `{"who":"c","note":"three"}`
	}
	long := strings.Repeat("x", MaxLine+3*bufferSize)
	for _, c := range [][2]string{
		{table("x"), "has 1 cell, and the header has 2"},
		{table("x,too,many"), "has 3 cells"},
		{table("x,comma at the end,"), "has 3 cells"},
		{table(`x,"open`), "never closed"},
		{table(`x,"shut" and more`), "follows a closing quote"},
		{table("x,caf\xe9"), "not UTF-8"},
		{table("x," + long), "16 MiB"},
		{lines(`{"who":"x","note":"cut`), "not valid JSON"},
		{lines(`[1]`), "not a JSON object"},
		{lines(`{"who":"x","note":["a"]}`), "a list or an object"},
		{lines(`{"who":"x","note":"a","note":"b"}`), "twice"},
		{lines("{\"who\":\"x\",\"note\":\"\xff\"}"), "not UTF-8"},
		{lines(`{"who":` + strings.Repeat("[", MaxLine/2)), "not valid JSON"},
		{lines(long), "16 MiB"},
	} {
		_, err := read(c[0], Options{})
		wantError(t, err, "stdin:3: ", c[1])
		bad := 0
		got, err := read(c[0], Options{Bad: func(error) error { bad++; return nil }})
		if want := []string{"2:a|one|", "4:b|two|", "5:c|three|"}; err != nil || bad != 1 || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %d bad, %v", c[1], got, bad, err)
		}
	}
}

func TestFaultsThatEndAFile(t *testing.T) {
	const row = `{"who":"a","note":"one"}`
	packed := gzipped("who,note\n" + strings.Repeat("a,one\n", 1000))
	for _, c := range [][]string{
		{"", "stdin: the file is empty"},
		{" \n\n", "the file is empty"},
		{"PK\x03\x04", "archive is damaged"},
		{"{'who': 'a', 'note': 'one'}\n", "Python's dicts and not JSON"},
		{"\xd0\xcf\x11\xe0", "save it as xlsx"},
		{gzipped("notes.csv" + strings.Repeat("\x00", 248) + "ustar\x0000"), "tar archive"},
		{`{"who":{"0":"a"},"note":{"0":"one"}}`, `orient="records"`},
		{"\xfd7zXZ", "only gzip and zstd"},
		{packed[:len(packed)-10], "cut short"},
		{packed[:len(packed)-8] + "12345678", "checksum"},
		{"w\x00h\x00o\x00", "stdin:1: bytes that are not UTF-8"},
		{"Title\nwho;remark;mark\na;b;c\n", "stdin:2: no note column", `found are "who", "remark", "mark"`},
		{"who,who_id,note\n", `ambiguous: it could be "who" or "who_id"`},
		{"note,who,note\n", `ambiguous: it could be "note" or "note"`},
		{`{"notes":[` + row + `]}`, `its rows in the list "notes"`},
		{`{"notes":[1]}`, `no who column, no note column; the columns found are "notes"`},
		{"[" + row + ",\n\n{oops},\n" + row + "]", "stdin:3: row 2: not valid JSON"},
		{"[" + row + ",\n" + row, "stdin:2: ", "cut short"},
		{"[" + row + "] and more", "not valid JSON"},
		{`[{"who":"` + strings.Repeat("x", 2*MaxLine), "16 MiB"},
		{strings.Repeat(`{"name":"a","note":"b"}`+"\n", keySampleRows) + row, "stdin:101: ", `"name" or "who"`},
	} {
		_, err := read(c[0], Options{Bad: func(error) error { return nil }})
		wantError(t, err, c[1:]...)
	}
}

func TestJSONValues(t *testing.T) {
	content := strings.Repeat(`{"who":12345678901234567890,"note":null}`+"\n"+`{"note":"b"}`+"\n", keySampleRows) + `{"who":1.50,"mark":true}`
	got, err := read(content, Options{})
	if err != nil || got[0] != "1:12345678901234567890||" || got[1] != "2:|b|" || got[2*keySampleRows] != "201:1.50||true" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPythonsNaNIsNoValue(t *testing.T) {
	got, err := read(`{"who": "a", "votes": [NaN], "note": "a \"NaN\" for $1", "mark": NaN}`, Options{})
	if want := []string{`1:a|a "NaN" for $1|`}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	_, err = read(`{"who": "a", "note": NaNa}`, Options{})
	wantError(t, err, "stdin:1: not valid JSON")
}

func TestEncodings(t *testing.T) {
	for encoding, content := range map[string]string{
		"windows-1252": "who,note\na,\xb0\n",
		"Latin-1":      "who,note\na,\xb0\n",
		"shift_jis":    "who,note\na,\x81\x8b\n",
		"utf-16be":     "\x00w\x00h\x00o\x00,\x00n\x00o\x00t\x00e\x00\n\x00a\x00,\x00\xb0",
	} {
		if got, err := read(content, Options{Encoding: encoding}); err != nil || !slices.Equal(got, []string{"2:a|°|"}) {
			t.Errorf("%s: got %q, %v", encoding, got, err)
		}
	}
	for encoding, content := range map[string]string{"shift_jis": "who,note\na,\x81\n", "utf8": "\ufeffwho,note\na,\xb0\n"} {
		if _, err := read(content, Options{Encoding: encoding}); !errors.Is(err, ErrEncoding) {
			t.Errorf("%s: got %v", encoding, err)
		}
	}
	if got, err := read("who,note\na,\ufffd\n", Options{}); err != nil || len(got) != 1 {
		t.Errorf("a real U+FFFD: got %q, %v", got, err)
	}
	wantError(t, CheckEncoding("klingon"), `encoding "klingon" is not one`)
}

func TestChosenColumns(t *testing.T) {
	columns := []Column{{Name: "who", Chosen: "Note"}, {Name: "note"}, {Name: "mark", Optional: true, Ignored: true}}
	info, err := ReadAny("-", Options{Stdin: strings.NewReader("Title\nnote\tNote\tmark\na\tb\tc\n")},
		Layout{Columns: []Column{{Name: "other"}}}, Layout{Columns: columns, Yield: func(r *Row) error {
			return fmt.Errorf("saw %s%s%s", r.Text(0), r.Text(1), r.Text(2))
		}})
	wantError(t, err, "stdin:3: saw ba")
	if got := fmt.Sprint(info); got != "{tsv map[note:note who:Note] 1 0 []}" {
		t.Errorf("got %s", got)
	}
}

func TestNumbers(t *testing.T) {
	number := func(text string) (float64, error) {
		return (&Row{layout: Layout{Columns: noteColumns}, cells: []string{2: text}}).Number(2)
	}
	for text, want := range map[string]float64{"4": 4, "4,5": 4.5, "-0,125": -0.125, "4.5E+00": 4.5, "1234,567": 1234.567} {
		if got, err := number(text); err != nil || got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"five", "", "1,234", "1,234.5", "1,2,3", "NaN", "inf", "1e999"} {
		_, err := number(text)
		wantError(t, err, fmt.Sprintf("mark %q is not a number", text))
	}
}

func TestLinesAndOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.gz")
	if err := os.WriteFile(path, []byte(gzipped("\ufeffone\r\n \r\n  two\r\nthree")), 0o600); err != nil {
		t.Fatal(err)
	}
	var got []string
	err := Lines(path, Options{}, func(line int, text string) error {
		if got = append(got, fmt.Sprint(line, text)); text == "three" {
			return io.ErrNoProgress
		}
		return nil
	})
	wantError(t, err, path+":4: ")
	if !errors.Is(err, io.ErrNoProgress) || !slices.Equal(got, []string{"1one", "3  two", "4three"}) {
		t.Errorf("got %q, %v", got, err)
	}
	r, err := Open(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if text, err := io.ReadAll(r); err != nil || string(text) != "one\r\n \r\n  two\r\nthree" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := Open(path+"x", Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: got %v", err)
	}
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a é😀,;|\"'\\{[\r\n\t\x00")))
	rapid.Check(t, func(t *rapid.T) {
		notes := rapid.SliceOfN(text, 1, 5).Draw(t, "notes")
		var table, lines bytes.Buffer
		w := csv.NewWriter(&table)
		w.Comma = rapid.SampledFrom([]rune(",;|")).Draw(t, "separator")
		records, objects := [][]string{{"who", "note"}}, []any{}
		for _, note := range notes {
			records, objects = append(records, []string{"a", note}), append(objects, map[string]string{"who": "a", "note": note})
			_ = json.NewEncoder(&lines).Encode(objects[len(objects)-1]) // strings always encode
		}
		_ = w.WriteAll(records) // it writes to memory
		array, _ := json.MarshalIndent(objects, "", " ")
		for _, content := range []string{table.String(), lines.String(), string(array)} {
			var got []string
			err := Read("-", Options{Stdin: strings.NewReader(content)}, noteColumns, func(r *Row) error {
				got = append(got, r.Raw(1))
				return nil
			})
			if err != nil || !slices.Equal(got, notes) {
				t.Fatalf("%q: got %q, %v", content, got, err)
			}
		}
	})
}

// FuzzRead checks that no input panics, that rows come in order, and that passing
// over bad rows changes nothing in a file that has none.
func FuzzRead(f *testing.F) {
	f.Add("who,note\na,\"b\"\"\nc\"\n")
	f.Add("title\rwho\tnote\ra\t\"b\rc\td\"\r")
	f.Add(`{"who":{"id":1},"note":"\ud83d\ude00"}` + "\n{}")
	f.Add(`[{"who":1,"note":"a"},` + "\n" + `{"mark":null}] [{}]`)
	f.Add("{\n\"who\":1,\"note\":2}\n{}")
	f.Fuzz(func(t *testing.T, content string) {
		strict, err := read(content, Options{})
		last := 0
		lenient, lenientErr := read(content, Options{Bad: func(err error) error {
			at, ok := errors.AsType[*Error](err)
			if !ok || at.Line < last {
				t.Fatalf("%v after line %d", err, last)
			}
			last = at.Line
			return nil
		}})
		if err == nil && (lenientErr != nil || last > 0 || !slices.Equal(strict, lenient)) {
			t.Errorf("strictly %q, but else %q, %v", strict, lenient, lenientErr)
		}
	})
}
