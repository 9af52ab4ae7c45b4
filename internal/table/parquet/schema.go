package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/spell"
	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"
)

type leafColumn struct {
	name string
	// isMap is true of a map, whose cells are left empty. The fields below do not apply to it.
	isMap bool
	// repeats is the highest repetition level, which is above zero in a list.
	repeats int
	// leaf is the place of its chunk in a row group.
	leaf int
	// depth is the definition level of a value that is not null.
	depth    int
	physical spec.Type
	// width is the bytes of a value, or zero if they vary.
	width int
	// spell is nil if the values are text already.
	spell speller
	// undeclared is true of bytes that the schema says no more about.
	undeclared bool
}

// schemaWalker flattens the tree of a schema, which is saved depth first.
type schemaWalker struct {
	rest    []spec.SchemaElement
	zones   timeZones
	columns []leafColumn
	leaves  int
	// nameBytes adds up the names so far.
	nameBytes int
}

// pandasIndex matches what pandas calls an index that has no name.
var pandasIndex = regexp.MustCompile(`^__index_level_\d+__$`)

var errSchema = errors.New("its schema is not valid")

func (f *file) findColumns(footer *fileMetadata) (leaves int, err error) {
	if len(footer.Schema) == 0 {
		return 0, errSchema
	}
	s := schemaWalker{rest: footer.Schema[1:], zones: findZones(footer)}
	for range footer.Schema[0].NumChildren.V {
		if err := s.add(nesting{}); err != nil {
			return 0, err
		}
	}
	if len(s.rest) > 0 {
		return 0, errSchema
	}
	if !slices.ContainsFunc(s.columns, func(c leafColumn) bool { return !c.isMap }) {
		return 0, refusal("this Parquet file has no columns, or only maps; " +
			"export it with one person on each row")
	}
	f.columns = s.columns
	return s.leaves, nil
}

// nesting is what the parents of an element make of it.
type nesting struct {
	path string
	// depth counts the parents that are optional or repeated, and repeats the latter.
	depth, repeats int
	// wraps is true below a list, and wrapped below its repeated group of one element.
	// The names of those levels are not shown.
	wraps, wrapped bool
}

// add takes the next element and all below it.
func (s *schemaWalker) add(in nesting) error {
	if len(s.rest) == 0 {
		return errSchema
	}
	e := &s.rest[0]
	path, depth := in.path, in.depth
	if !in.wraps && !in.wrapped {
		path += e.Name
	} else {
		path = strings.TrimSuffix(path, ".")
	}
	if s.nameBytes += len(path) + 1; s.nameBytes > format.MaxHeaderBytes {
		return refusal(fmt.Sprintf("the names of the columns are longer than the limit of %d MiB; "+
			"keep only those that describe the person", format.MaxHeaderBytes>>20))
	}
	if !utf8.ValidString(e.Name) {
		return errSchema
	}
	if e.RepetitionType.V == spec.Repeated {
		in.repeats++
	}
	if e.RepetitionType.V == spec.Optional || e.RepetitionType.V == spec.Repeated {
		depth++
	}
	column := leafColumn{
		name: strings.Clone(strings.TrimSpace(path)), leaf: s.leaves, depth: depth, repeats: in.repeats,
		physical: e.Type.V,
	}
	switch logical := logicalType(e); logical.(type) {
	case *spec.MapType:
		s.columns = append(s.columns, leafColumn{name: column.name, isMap: true})
		return s.skip()
	default:
		if s.rest = s.rest[1:]; !isLeaf(e) {
			_, isList := logical.(*spec.ListType)
			// Older writers make the repeated group the element itself, and name it "array" or "…_tuple".
			isElement := e.NumChildren.V != 1 || e.Name == "array" || strings.HasSuffix(e.Name, "_tuple")
			below := nesting{path + ".", depth, in.repeats, isList, in.wraps && !isElement}
			for range e.NumChildren.V {
				if err := s.add(below); err != nil {
					return err
				}
			}
			return nil
		}
		s.leaves++
		// Such an index numbers the rows as they were before a filter, and pandas saves it only at times.
		_, integer := logical.(*spec.IntType)
		if column.physical == spec.Int64 && (logical == nil || integer) && pandasIndex.MatchString(path) {
			return nil
		}
		err := column.setType(logical, int(e.TypeLength.V), func() *time.Location { return s.zones.of(path) })
		s.columns = append(s.columns, column)
		return err
	}
}

func isLeaf(e *spec.SchemaElement) bool { return e.Type.Valid && e.NumChildren.V == 0 }

// skip passes over the next element and all below it.
func (s *schemaWalker) skip() error {
	for left := 1; left > 0; left-- {
		if len(s.rest) == 0 {
			return errSchema
		}
		if isLeaf(&s.rest[0]) {
			s.leaves++
		}
		left += int(max(s.rest[0].NumChildren.V, 0))
		s.rest = s.rest[1:]
	}
	return nil
}

// logicalType also understands the converted types of older writers. It returns nil if there is neither.
func logicalType(e *spec.SchemaElement) spec.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := spec.TimeUnit{Value: &spec.MilliSeconds{}}, spec.TimeUnit{Value: &spec.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &spec.StringType{}
	case deprecated.List:
		return &spec.ListType{}
	case deprecated.Map, deprecated.MapKeyValue:
		return &spec.MapType{}
	case deprecated.Decimal:
		return &spec.DecimalType{Scale: e.Scale.V}
	case deprecated.Date:
		return &spec.DateType{}
	case deprecated.TimeMillis:
		return &spec.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &spec.TimeType{Unit: micros}
	case deprecated.TimestampMillis:
		return &spec.TimestampType{IsAdjustedToUTC: true, Unit: millis}
	case deprecated.TimestampMicros:
		return &spec.TimestampType{IsAdjustedToUTC: true, Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &spec.IntType{}
	case deprecated.Bson, deprecated.Interval:
		return &spec.BsonType{}
	}
	return nil
}

// setType chooses the width and the speller. As the specification asks, a logical type that is unknown is ignored.
func (c *leafColumn) setType(logical spec.LogicalTypeValue, length int, zone func() *time.Location) error {
	const largestScale = 100
	decimal, isDecimal := logical.(*spec.DecimalType)
	if isDecimal && (decimal.Scale < 0 || decimal.Scale > largestScale) {
		return errSchema
	}
	switch c.physical {
	case spec.Boolean:
	case spec.Int32:
		c.width, c.spell = 4, integerSpeller(logical, zone)
	case spec.Int64:
		c.width, c.spell = 8, integerSpeller(logical, zone)
	case spec.Int96:
		c.width, c.spell = 12, int96Speller(zone())
	case spec.Float:
		c.width, c.spell = 4, spellFloat
	case spec.Double:
		c.width, c.spell = 8, spellFloat
	case spec.FixedLenByteArray:
		if c.width = length; length <= 0 {
			return errSchema
		}
		fallthrough
	case spec.ByteArray:
		c.spell, c.undeclared = bytesSpeller(logical, c.width), logical == nil
	default:
		return errSchema
	}
	return nil
}

func integerSpeller(logical spec.LogicalTypeValue, zone func() *time.Location) speller {
	unit := func(u spec.TimeUnit) time.Duration {
		return cmp.Or[spec.TimeUnitValue](u.Value, &spec.NanoSeconds{}).Duration()
	}
	switch t := logical.(type) {
	case *spec.IntType:
		if !t.IsSigned {
			return spellUnsigned
		}
	case *spec.DecimalType:
		return scaled(spell.AppendSigned, int(t.Scale))
	case *spec.DateType:
		return spellDate
	case *spec.TimeType:
		return clockSpeller(unit(t.Unit))
	case *spec.TimestampType:
		if t.IsAdjustedToUTC {
			return timestampSpeller(unit(t.Unit), zone())
		}
		return timestampSpeller(unit(t.Unit), nil)
	}
	return spell.AppendSigned
}

func bytesSpeller(logical spec.LogicalTypeValue, width int) speller {
	switch t := logical.(type) {
	case nil, *spec.StringType, *spec.EnumType, *spec.JsonType:
		return nil
	case *spec.DecimalType:
		return scaled(spellBigEndian, int(t.Scale))
	case *spec.UUIDType:
		if width == 16 {
			return spellUUID
		}
	case *spec.Float16Type:
		if width == 2 {
			return spellFloat
		}
	}
	return spellHex
}
