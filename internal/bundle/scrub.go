package bundle

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// SQLite's file format (sqlite.org/fileformat.html), as far as scrub needs it.
const (
	fileHeaderBytes = 100
	// Offsets in the file's header.
	pageSizeAt, pageCountAt, firstTrunkAt = 16, 28, 32
	// The first byte of a b-tree page.
	interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	// An overflow page starts with the number of the next. In a file of fewer pages
	// than this, that cannot look like the start of a b-tree page.
	maxPages = interiorIndex << 24
)

// scrub zeroes the unused bytes of a whole and closed SQLite file. secure_delete zeroes
// only the row that is deleted, and not the copies left behind when rows moved between
// pages. VACUUM would do, but it rebuilds every table, and takes many times as long.
func scrub(file *os.File) error {
	header := make([]byte, fileHeaderBytes)
	if _, err := file.ReadAt(header, 0); err != nil {
		return err
	}
	size, pages := int64(uint16At(header, pageSizeAt)), uint32At(header, pageCountAt)
	if pages >= maxPages {
		return errors.New("the database is too large to erase from")
	}
	free, err := freePages(file, size, uint32At(header, firstTrunkAt))
	if err != nil {
		return err
	}
	r := bufio.NewReaderSize(io.NewSectionReader(file, 0, pages*size), 1<<20)
	page, before := make([]byte, size), make([]byte, size)
	for number := int64(1); number <= pages; number++ {
		if _, err := io.ReadFull(r, page); err != nil {
			return err
		}
		copy(before, page)
		if used, isFree := free[number]; isFree {
			clear(page[used:])
		} else if number == 1 {
			scrubPage(page, fileHeaderBytes)
		} else {
			scrubPage(page, 0)
		}
		if !bytes.Equal(page, before) {
			if _, err := file.WriteAt(page, (number-1)*size); err != nil {
				return err
			}
		}
	}
	return nil
}

// freePages returns the pages of the freelist, each with the number of its first bytes that are in use.
func freePages(file *os.File, size, trunk int64) (map[int64]int, error) {
	free, page := map[int64]int{}, make([]byte, size)
	for ; trunk != 0; trunk = uint32At(page, 0) {
		if _, err := file.ReadAt(page, (trunk-1)*size); err != nil {
			return nil, err
		}
		leaves := int(uint32At(page, 4))
		free[trunk] = 8 + 4*leaves
		for i := range leaves {
			free[uint32At(page, 8+4*i)] = 0
		}
	}
	return free, nil
}

// scrubPage zeroes the gap before a b-tree page's cells, and the free blocks among them.
func scrubPage(page []byte, headerAt int) {
	pointersAt := headerAt + 8
	switch page[headerAt] {
	case interiorIndex, interiorTable:
		pointersAt += 4
	case leafIndex, leafTable:
	default:
		return
	}
	firstBlock, cells, contentAt := uint16At(page, headerAt+1), uint16At(page, headerAt+3), uint16At(page, headerAt+5)
	clear(page[pointersAt+2*cells : contentAt])
	for block := firstBlock; block != 0; block = uint16At(page, block) {
		clear(page[block+4 : block+uint16At(page, block+2)])
	}
}

func uint16At(b []byte, at int) int { return int(binary.BigEndian.Uint16(b[at:])) }

func uint32At(b []byte, at int) int64 { return int64(binary.BigEndian.Uint32(b[at:])) }
