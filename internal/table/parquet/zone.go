package parquet

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zones of their own.

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
)

// timeZones holds the time zones that a writer noted. They matter because
// a date of birth saved as midnight in Sydney is the day before in UTC.
type timeZones struct {
	file    string
	columns map[string]string
	// unread limits the work on an Arrow schema whose fields refer to each other.
	unread int
}

func findZones(footer *fileMetadata) timeZones {
	z := timeZones{columns: map[string]string{}, unread: 4 * format.MaxHeaderBytes}
	for _, note := range footer.Notes {
		switch note.Key {
		case "org.apache.spark.timeZone", "writer.time.zone":
			z.file = note.Value
		case "ARROW:schema":
			// The note is optional, so the file can be read without it.
			_ = z.addArrowSchema(note.Value)
		}
	}
	return z
}

// of returns the zone of a column, or UTC if none is known.
func (z *timeZones) of(path string) *time.Location {
	name := cmp.Or(z.columns[path], z.file)
	offset := strings.TrimPrefix(strings.TrimPrefix(name, "GMT"), "UTC")
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		if t, err := time.Parse(layout, offset); err == nil {
			_, seconds := t.Zone()
			return time.FixedZone(name, seconds)
		}
	}
	if zone, err := time.LoadLocation(name); err == nil && zone != time.Local {
		return zone
	}
	return time.UTC
}

// The numbers of fields and types in Arrow's Message.fbs and Schema.fbs.
const (
	arrowMessageHeader = 2
	arrowSchemaFields  = 1
	arrowFieldName     = 0
	arrowFieldKind     = 2
	arrowFieldType     = 3
	arrowFieldChildren = 5
	arrowTimestamp     = 10
	arrowTimestampZone = 1
)

func (z *timeZones) addArrowSchema(note string) (err error) {
	defer catchOverrun(&err)
	message, err := base64.StdEncoding.DecodeString(note)
	if err != nil {
		return err
	}
	// The length comes first, and since Arrow 0.15 a mark before that.
	if binary.LittleEndian.Uint32(message) == 0xffffffff {
		message = message[4:]
	}
	schema := flatBuffer{message, 4}.follow().field(arrowMessageHeader).follow()
	z.addArrowFields("", schema.field(arrowSchemaFields))
	return nil
}

func (z *timeZones) addArrowFields(prefix string, fields flatBuffer) {
	if fields.at == 0 {
		return
	}
	fields = fields.follow()
	for i := 0; i < fields.number() && z.unread > 0; i++ {
		field := flatBuffer{fields.data, fields.at + 4 + 4*i}.follow()
		path := prefix + field.field(arrowFieldName).text()
		if kind := field.field(arrowFieldKind); kind.at != 0 && kind.data[kind.at] == arrowTimestamp {
			z.columns[path] = field.field(arrowFieldType).follow().field(arrowTimestampZone).text()
		}
		z.unread -= len(path) + len(z.columns[path]) + 1
		z.addArrowFields(path+".", field.field(arrowFieldChildren))
	}
}

// flatBuffer is a place in FlatBuffers data. It is zero for a field that is absent.
type flatBuffer struct {
	data []byte
	at   int
}

func (b flatBuffer) number() int { return int(spell.LittleEndianInt(b.data[b.at:][:4])) }

func (b flatBuffer) follow() flatBuffer { return flatBuffer{b.data, b.at + b.number()} }

func (b flatBuffer) field(i int) flatBuffer {
	offsets := b.data[b.at-b.number():]
	if slot := 4 + 2*i; slot < int(binary.LittleEndian.Uint16(offsets)) {
		if offset := int(binary.LittleEndian.Uint16(offsets[slot:])); offset != 0 {
			return flatBuffer{b.data, b.at + offset}
		}
	}
	return flatBuffer{}
}

func (b flatBuffer) text() string {
	if b.at == 0 {
		return ""
	}
	b = b.follow()
	return string(b.data[b.at+4:][:b.number()])
}
