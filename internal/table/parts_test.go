package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"
)

// folderAndZip returns the paths of a folder and of a zip archive with the same files.
func folderAndZip(t *testing.T, contents map[string]string) []string {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range contents {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	var archive bytes.Buffer
	dir, w := t.TempDir(), zip.NewWriter(&archive)
	if err := errors.Join(w.AddFS(files), w.Close(), os.CopyFS(dir+"/in", files), os.WriteFile(dir+"/in.zip", archive.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return []string{dir + "/in", dir + "/in.zip"}
}

func readPath(path string) (rows []string, info Info, err error) {
	info, err = ReadAny(path, Options{}, Layout{Columns: noteColumns, Yield: func(r *Row) error {
		rows = append(rows, fmt.Sprintf("%s|%s|%s", r.Text(0), r.Text(1), r.Text(2)))
		return nil
	}})
	return rows, info, err
}

func workbook(t *testing.T, sheets map[string][][]any) string {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		for i, row := range rows {
			err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("B", i+1), &row))
		}
		if err = errors.Join(err, book.SetSheetVisible(name, name != "Hidden")); err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestFoldersAndArchives(t *testing.T) {
	for name, c := range map[string]struct {
		files   map[string]string
		want    []string
		skipped int
	}{
		"shards": {map[string]string{
			"_SUCCESS": "", ".part-0.crc": "\x00", "_temporary/part-9": "junk", "part-0.csv.gz": gzipped("who,note\na,one\n"),
			"part-1.csv": "", "part-2.csv": "who,note\n", "part-3.json": "[]", "part-4": `{"who":"b","note":"two"}`,
		}, []string{"a|one|", "b|two|"}, 0},
		"partitions": {map[string]string{
			"year=2020/who=a%2Fb/mark=7/part-0.csv":                      "note\none\n",
			"year=2021/who=c/mark=__HIVE_DEFAULT_PARTITION__/part-0.csv": "note\ntwo\n",
			"year=2022/who=d/mark=8/part-0.json":                         `{"note":"three","mark":9}`,
		}, []string{"a/b|one|7", "c|two|", "d|three|9"}, 0},
		"among other files": {map[string]string{
			"README.txt": "caf\xe9", "all.sqlite": "\x00", "people.csv": "who,age\na,3\n", "__MACOSX/._notes.csv": "\x00", "data/notes.csv": "who,note\na,one\n",
		}, []string{"a|one|"}, 3},
		"a workbook": {map[string]string{"n.xlsx": workbook(t, map[string][][]any{"Notes": {{"who", "note"}, {"a", "one"}}})}, []string{"a|one|"}, 0},
	} {
		for _, path := range folderAndZip(t, c.files) {
			if got, info, err := readPath(path); err != nil || !slices.Equal(got, c.want) || len(info.Skipped) != c.skipped {
				t.Errorf("%s: got %q, %+v, %v", name, got, info, err)
			}
		}
	}
}

func TestFoldersThatAreRefused(t *testing.T) {
	const good = "who,note\na,one\n"
	for want, files := range map[string]map[string]string{
		"has no table":               {"_SUCCESS": "", "part-0": ""},
		"b.csv:1: no note column":    {"a.csv": "x,y\n", "b.csv": "who,y\n"},
		"part-1.csv:1: no who":       {"part-0.csv": good, "part-1.csv": "b,two\n"},
		"b.csv:3: the row has 1":     {"a.csv": good, "b.csv": good + "b\n"},
		"b.csv:1: the who column is": {"a.csv": good, "b.csv": "who,who_id,note\n"},
		"different columns":          {"a.csv": good, "b.csv": "who,note,mark\na,b,1\n"},
		"Delta table":                {"_delta_log/0.json": "{}", "part-0.csv": good},
	} {
		for _, path := range folderAndZip(t, files) {
			_, _, err := readPath(path)
			wantError(t, err, want)
		}
	}
}

func TestWorkbook(t *testing.T) {
	header := []any{"Who", "Note ", "Mark"}
	book := workbook(t, map[string][][]any{
		"Notes":  {{"Notes, May"}, {}, header, {9780306406157, "one\ntwo", 4.5}, {}, {"007", "=A1"}},
		"Totals": {{"who", "sum"}},
		"Hidden": {header, {"x", "draft"}},
	})
	if got, err := read(book, Options{}); err != nil || !slices.Equal(got, []string{"4:9780306406157|one\ntwo|4.5", "6:007|=A1|"}) {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := read(workbook(t, map[string][][]any{"Totals": {{"Sums"}, {"who", "sum"}}}), Options{})
	wantError(t, err, "stdin[Totals]:2: no note column")
}

func TestBackslashEscapes(t *testing.T) {
	const content = `"who","note"
"a","a 12\" cone, \"loud\""
"b","C:\\ and\nmore\\"
"c",""
`
	if got, err := read(content, Options{BackslashEscapes: true}); err != nil || !slices.Equal(got, []string{`2:a|a 12" cone, "loud"|`, `3:b|C:\ and\nmore\|`, "4:c||"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read(content, Options{}); !errors.Is(err, ErrBackslash) {
		t.Errorf("got %v", err)
	}
}
