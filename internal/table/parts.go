package table

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// tableName matches the names of files that may be tables. Spark's may have no extension.
	tableName = regexp.MustCompile(`(?i)^[^.]*$|\.(csv|tsv|psv|tab|txt|inter|item|json|jsonl|ndjson|parquet|pq|xlsx|gz|zst|bz2|xz)$`)
	proseName = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|notice)`)
	// A shard is part of the data whatever it holds, so it is never skipped.
	shardName = regexp.MustCompile(`^part[-.]\d`)
)

// parts gathers the outcomes of a table in several parts: the files of a folder or
// a zip archive, or the sheets of a workbook.
type parts struct {
	Info
	first string // the first part that had the columns
	// closest is the error of the skipped part that lacks the fewest columns.
	closest error
	lacks   int
}

// add takes the outcome of reading one part. A part that lacks columns is another
// table, such as the products beside the reviews, and is skipped.
func (p *parts) add(name string, info Info, err error) error {
	columns, ok := errors.AsType[*ColumnsError](err)
	switch {
	case errors.Is(err, errEmpty), err == nil && info.Columns == nil:
		return nil
	case ok && len(columns.Missing) > 0 && !shardName.MatchString(path.Base(name)):
		if p.Skipped = append(p.Skipped, name); p.closest == nil || len(columns.Missing) < p.lacks {
			p.closest, p.lacks = err, len(columns.Missing)
		}
		return nil
	case err != nil:
		return err
	case p.first == "":
		p.first, p.Format, p.Columns = name, info.Format, info.Columns
	case !maps.Equal(p.Columns, info.Columns):
		return fmt.Errorf("%s and %s are tables with different columns; give each one that is wanted as a file of its own", p.first, name)
	}
	p.Parts, p.TitleLines, p.Skipped = p.Parts+max(1, info.Parts), p.TitleLines+info.TitleLines, append(p.Skipped, info.Skipped...)
	return nil
}

func (p *parts) result(name string) (Info, error) {
	if p.first == "" {
		return Info{}, cmp.Or(p.closest, fmt.Errorf("%s has no table in it", name))
	}
	return p.Info, nil
}

// readFolder reads the files in and below a folder, in the order of their names. As
// Spark does, it ignores names that start with "_" or ".".
func readFolder(folder fs.FS, name string, opts Options, layouts []Layout) (Info, error) {
	var all parts
	opts.inFolder = true
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		base, whole := path.Base(file), path.Join(name, file)
		hidden := file != "." && (base[0] == '.' || base[0] == '_' && !strings.Contains(base, "="))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case base == "_delta_log":
			return fmt.Errorf("%s is a Delta table, whose files keep deleted rows too; export it as Parquet", path.Dir(whole))
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		case !tableName.MatchString(base) || proseName.MatchString(base):
			all.Skipped = append(all.Skipped, whole)
			return nil
		}
		source, err := folder.Open(file)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		defer source.Close()
		s, err := newStream(whole, source, opts)
		if err != nil {
			return err
		}
		defer s.Close()
		info, err := s.readTable(withPartitions(layouts, path.Dir(file)))
		return all.add(whole, info, err)
	})
	if err != nil {
		return Info{}, err
	}
	return all.result(name)
}

// readZip reads a zip archive as a folder, unless it is an Excel workbook.
func readZip(s *stream, layouts []Layout) (Info, error) {
	file, err := s.randomAccess()
	if err != nil {
		return Info{}, s.fail(err)
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return Info{}, s.fail(fmt.Errorf("the archive is damaged or cut short: %w", err))
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	const encrypted = 0x1 // a bit of a zip entry's flags
	switch {
	case has("xl/workbook.xml"):
		return readWorkbook(s, file, layouts)
	case has("mimetype") && has("content.xml"):
		return Info{}, s.fail(errors.New("this is an OpenDocument file; save it as xlsx or CSV"))
	case slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Flags&encrypted != 0 }):
		return Info{}, s.fail(errors.New("the archive has a password; unpack it"))
	case s.opts.inFolder:
		return Info{}, s.fail(errors.New("this is a zip archive inside a folder or another archive; name it by itself"))
	}
	return readFolder(archive, s.name, s.opts, layouts)
}

// partition is a column that has one value for a whole file, in the name of a folder
// above it: item=B0002.
type partition struct{ key, value string }

// withPartitions lets the partitions in dir stand in for columns that a file lacks.
func withPartitions(layouts []Layout, dir string) []Layout {
	layouts = slices.Clone(layouts)
	var keys, values []string
	for folder := range strings.SplitSeq(dir, "/") {
		if key, value, ok := strings.Cut(folder, "="); ok {
			if unescaped, err := url.PathUnescape(value); err == nil {
				value = unescaped
			}
			keys, values = append(keys, key), append(values, strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__"))
		}
	}
	for l, layout := range layouts {
		layouts[l].Columns = slices.Clone(layout.Columns)
		for i, place := range bindLayout(Layout{Columns: layout.Columns}, keys).places {
			if place >= 0 {
				layouts[l].Columns[i].partition = &partition{keys[place], values[place]}
			}
		}
	}
	return layouts
}
