package xlsx

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/klauspost/compress/zip"
)

// The limits of a part that only describes the workbook, such as its styles or its list of sheets.
const (
	maxIndexBytes = 128 << 20
	maxListed     = 1 << 14
	maxPartName   = 1 << 10
)

// archive is the zip file that holds the parts of a workbook.
type archive struct {
	*input.Input
	parts map[string]*zip.File
	// sum stands for the content of every part.
	sum uint64
}

func openArchive(in *input.Input) (*archive, error) {
	a := &archive{Input: in, parts: map[string]*zip.File{}}
	size, err := in.Size()
	if err != nil {
		return nil, err
	}
	var mark [2]byte
	if _, err := in.Bytes.ReadAt(mark[:], 0); err == nil && string(mark[:]) != "PK" {
		return nil, in.Fault(0,
			"this is an old .xls workbook, or one locked with a password; save it as xlsx with no password, or as CSV")
	}
	directory, err := zip.NewReader(in.Bytes, size)
	if err != nil {
		return nil, a.damaged(err)
	}
	// The zip reader stops a part that outgrows the size given here.
	room := uint64(maxUnpackedBytes)
	for _, file := range directory.File {
		if file.UncompressedSize64 > room {
			return nil, in.Fault(0, "it unpacks to more than the limit of %d GiB for a workbook; save the table as CSV",
				maxUnpackedBytes>>30)
		}
		room -= file.UncompressedSize64
		a.parts[partKey(file.Name)], a.sum = file, format.Mix(a.sum+uint64(file.CRC32))
	}
	return a, nil
}

func partKey(name string) string {
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func (a *archive) damaged(cause error) error {
	if errors.As(cause, new(*fs.PathError)) {
		return input.ReadError(a.Name, cause)
	}
	return a.Fault(0, "the workbook is cut short or damaged (%v); "+
		"get the file again, or open it in a spreadsheet and save it anew", cause)
}

// mainPart finds the part that lists the sheets.
func (a *archive) mainPart() (string, error) {
	switch {
	case a.parts["/mimetype"] != nil && a.parts["/content.xml"] != nil:
		return "", a.Fault(0, "this is an OpenDocument file, such as .ods; save it as xlsx or CSV")
	case a.parts["/xl/workbook.bin"] != nil:
		return "", a.Fault(0, "this is a binary .xlsb workbook; save it as xlsx or CSV")
	case a.parts["/_rels/.rels"] == nil:
		return "", a.Fault(0, "this is a zip archive, not a workbook; unpack it and name the table inside")
	}
	related, err := a.relations("/")
	return related.ofKind("officeDocument"), err
}

type relation struct{ id, kind, part string }

type relations []relation

// relations lists the parts that one refers to.
func (a *archive) relations(part string) (all relations, err error) {
	folder, name := path.Split(part)
	err = a.parse(folder+"_rels/"+name+".rels", func(x *elements) error {
		for x.child(1) {
			id, target := x.value("Id"), x.value("Target")
			if !strings.HasPrefix(target, "/") {
				target = folder + target
			}
			if id == "" || len(target) > maxPartName || len(all) == maxListed {
				return errMalformed
			}
			all = append(all, relation{id, path.Base(x.value("Type")), partKey(target)})
		}
		return nil
	})
	return all, err
}

func (all relations) ofKind(kind string) (part string) {
	for _, r := range all {
		if r.kind == kind {
			return r.part
		}
	}
	return ""
}

// errEnough lets a reader leave the rest of a part unread and unchecked.
var errEnough = errors.New("read enough")

// parse calls read at the root element of a part, and then checks the rest of the part.
func (a *archive) parse(part string, read func(*elements) error) error {
	file := a.parts[part]
	if file == nil {
		return a.damaged(errors.New("a part is missing"))
	}
	r, err := file.Open()
	if err != nil {
		return a.damaged(err)
	}
	defer r.Close()
	x := newElements(r, file.UncompressedSize64)
	switch {
	case !x.child(0):
		err = errMalformed
	case file.UncompressedSize64 > maxIndexBytes && !x.is("worksheet") && !x.is("sst"):
		return a.Fault(0, "its styles or its list of sheets take more than the limit of %d MiB; save the table as CSV",
			maxIndexBytes>>20)
	default:
		err = read(x)
	}
	for err == nil && x.next() {
	}
	switch {
	case err == errEnough:
		return nil
	case x.err == errLongText:
		return a.Fault(x.row, "a cell is longer than the limit of %d MiB; shorten it", format.MaxCellBytes>>20)
	case x.err != nil:
		return a.damaged(x.err)
	case err == errMalformed:
		return a.damaged(err)
	}
	return err
}
