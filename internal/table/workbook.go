package table

import (
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
)

// maxWorkbook is the most bytes that a workbook may unpack to. All are held in
// memory, since excelize's temporary files would outlive a killed process.
const maxWorkbook = 1 << 30

// readWorkbook reads each visible sheet of an xlsx file that has the columns.
func readWorkbook(s *stream, file io.Reader, layouts []Layout) (Info, error) {
	var book *excelize.File
	if err := s.recoverPanic("xlsx", func() (err error) {
		book, err = excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
		return err
	}); err != nil {
		return Info{}, err
	}
	defer book.Close()
	var all parts
	for _, name := range book.GetSheetList() {
		sheet := &stream{name: fmt.Sprintf("%s[%s]", s.name, name), opts: s.opts}
		if visible, _ := book.GetSheetVisible(name); !visible { // it fails only for a wrong name
			all.Skipped = append(all.Skipped, sheet.name)
			continue
		}
		// Raw values keep every digit of an id, and make a date its day number in any locale.
		var rows [][]string
		if err := sheet.recoverPanic("xlsx", func() (err error) {
			rows, err = book.GetRows(name, excelize.Options{RawCellValue: true})
			return err
		}); err != nil {
			return Info{}, err
		}
		info, err := readSheet(sheet, rows, layouts)
		if err := all.add(sheet.name, info, err); err != nil {
			return Info{}, err
		}
	}
	return all.result(s.name)
}

func readSheet(s *stream, rows [][]string, layouts []Layout) (Info, error) {
	var b *binding
	header, above := 0, 0
	for i := 0; i < len(rows) && above < maxHeaderLines && (b == nil || b.missing > 0); i++ {
		if !allBlank(rows[i]) {
			if next := bind(layouts, trimNames(rows[i])); b == nil || next.missing == 0 || next.matched > b.matched {
				b, header = next, i
			}
			above++
		}
	}
	if b == nil {
		return Info{}, s.fail(errEmpty)
	} else if b.err != nil {
		return Info{}, s.failAt(header+1, b.err)
	}
	b.Spreadsheet = true
	info := b.info("xlsx")
	info.TitleLines = above - 1
	for i := header + 1; i < len(rows); i++ {
		if allBlank(rows[i]) || slices.Equal(rows[i], rows[header]) {
			continue
		}
		b.fill(rows[i])
		if err := s.handleRowError(i+1, b.yield(s, i+1)); err != nil {
			return info, err
		}
	}
	return info, nil
}
