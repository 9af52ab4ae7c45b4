package table

import (
	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// Block is a run of rows.
type Block = format.Block

// Line is where a row starts.
type Line = input.Line

// MaxCellBytes is the limit of a cell, in UTF-8.
const MaxCellBytes = format.MaxCellBytes

// MaxColumns is the most columns that a table may have.
const MaxColumns = format.MaxColumns
