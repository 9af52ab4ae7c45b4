package lookup

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// A lookup file is CSV. Version 1 had only the header and the rows.
//
//	token,id
//	bloomlink lookup 2,SEALING KEY     the id of the sealed file, and the lookup key in hexadecimal
//	5pl4hv2d2hzyjlts,P01               one for each row
//	crc32c,1a2b3c4d                    of all the bytes before this line
const (
	magic       = "bloomlink lookup "
	version     = "2"
	trailerForm = "crc32c,%08x\n"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Write writes a lookup file of so many rows. fill adds a row's token and id.
func Write(w io.Writer, k sealed.LookupKey, sealing string, workers, rows int, fill func(*result.Row, int)) error {
	sum := crc32.New(castagnoli)
	summed, columns := io.MultiWriter(w, sum), linkfile.Columns("token", "id")
	err := result.Write(summed, result.Format{}, columns, workers, 1+rows, func(out *result.Row, i int) {
		if i > 0 {
			fill(out, i-1)
			return
		}
		out.String(magic + version)
		out.String(sealing + " " + hex.EncodeToString(k[:]))
	})
	if err == nil {
		_, err = fmt.Fprintf(w, trailerForm, sum.Sum32())
	}
	return err
}

// File is a lookup file whose checksum, if it has one, is right.
type File struct {
	*table.File
	// sealing is empty in version 1, which has no key.
	sealing string
	key     sealed.LookupKey
}

// Open opens a lookup file. The caller must close it.
func Open(path string, reading table.Options) (*File, error) {
	t, err := table.Open(path, reading)
	if err != nil {
		return nil, err
	}
	f, err := check(t)
	if err != nil {
		t.Close()
		return nil, err
	}
	return f, nil
}

func check(t *table.File) (*File, error) {
	f := &File{File: t}
	mark, trailer, sum, err := scan(t.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Path, err)
	}
	// Damage may hide the mark or the trailer, but not both.
	stated, marked := strings.CutPrefix(mark, magic)
	if !marked && !strings.Contains(trailer, "crc32c,") {
		return f, needColumns(t, "a lookup file that encode wrote", "token", "id")
	}
	if trailer != fmt.Sprintf(trailerForm, sum) {
		return nil, f.damaged()
	}
	stated, ok := strings.CutPrefix(stated, version+",")
	if !ok {
		return nil, fmt.Errorf("%s: this lookup file needs a newer bloomlink", t.Path)
	}
	var key []byte
	if _, err := fmt.Sscanf(stated, "%s %x", &f.sealing, &key); err != nil || len(key) != len(f.key) {
		return nil, f.damaged()
	}
	f.key = sealed.LookupKey(key)
	return f, needColumns(t, "a lookup file that encode wrote", "token", "id")
}

func (f *File) damaged() error {
	return fault.Damaged("%s: this lookup file is cut short, damaged or was saved in another form; "+
		"use a copy of the very file that encode wrote", f.Path)
}

// scan returns the second line of a file, as many of its last bytes as a trailer has, and the checksum of the others.
func scan(content io.Reader) (mark, trailer string, sum uint32, err error) {
	const piece = 1 << 16
	r, size := bufio.NewReaderSize(content, piece), len(fmt.Sprintf(trailerForm, 0))
	for first := true; ; first = false {
		window, err := r.Peek(piece)
		if err != nil && err != io.EOF {
			return "", "", 0, err
		}
		if lines := bytes.SplitN(window, []byte("\n"), 3); first && len(lines) > 1 {
			mark = string(lines[1])
		}
		settled := max(len(window)-size, 0)
		if sum = crc32.Update(sum, castagnoli, window[:settled]); err == io.EOF {
			return mark, string(window[settled:]), sum, nil
		}
		_, _ = r.Discard(settled) // they are in the buffer
	}
}

// isRow reports whether a line of a lookup file is that of a row.
func isRow(token []byte) bool {
	return !bytes.HasPrefix(token, []byte(magic)) && string(token) != "crc32c"
}
